"""What the controller does with a Stack: status, drift, holds and tenancy."""

import base64
import json
import threading

import pytest
from controllers import MERGE, conditions, holding
from harness import DENIED, cloud, config_map, job, kube, make_vpc, manifest, network, seed, subnets, uid, vpcs
from terraform_tools import vpc_alone, vpc_in_module

from sandbox import eventually

APPROVE = "graft.dev/approve"
ROLE = "arn:aws:iam::222222222222:role/tenant"


@pytest.fixture(scope="module")
def cluster(own_cluster):
    return own_cluster


def map_path(namespace, name="c"):
    return f"/api/v1/namespaces/{namespace}/configmaps/{name}"


def data(cluster, namespace, name="c"):
    found = cluster.request("GET", map_path(namespace, name))
    return found and found.get("data", {})


def spoil(cluster, namespace, name="c"):
    cluster.request("PATCH", map_path(namespace, name) + "?fieldManager=rival", {"data": {"k": "wrong"}}, MERGE)


def becomes(cluster, namespace, name="c", **wanted):
    eventually(lambda: data(cluster, namespace, name) == wanted, f"{name} to hold {wanted}", 30)


def events(cluster, namespace):
    return {
        (e["reason"], e["message"]) for e in cluster.request("GET", f"/api/v1/namespaces/{namespace}/events")["items"]
    }


def failures(status):
    return {failure.get("id"): failure for failure in status.get("failures", [])}


def test_a_stack_is_converged_repaired_pruned_and_torn_down(controllers, cluster, ns):
    replica = controllers.start()
    seed(cluster, config_map("theirs", ns, kept="1"))
    resources = [kube("own", config_map("c", ns, k="v")), kube("theirs", config_map("theirs", ns, k="${own.data.k}"))]
    controllers.submit(*resources, kube("extra", config_map("extra", ns)), outputs={"k": "${theirs.data.k}"})
    status = controllers.reaches()
    assert holding(status) == {"Ready"} and status["outputs"] == {"k": "v"}
    assert status["resources"] == {"total": 3, "ready": 3, "waiting": 0, "failed": 0}
    assert cluster.kubectl("get", "stacks", "-n", ns).split()[7:11] == ["True", "Reconciled", "3", "0"]

    spoil(cluster, ns)
    becomes(cluster, ns, k="v")
    cluster.request("DELETE", map_path(ns))
    becomes(cluster, ns, k="v")
    controllers.submit(*resources)
    assert controllers.reaches()["resources"]["total"] == 2 and data(cluster, ns, "extra") is None

    controllers.delete()
    assert (data(cluster, ns), data(cluster, ns, "theirs")) == (None, {"kept": "1"})
    assert ns not in cluster.kubectl("get", "secrets", "-n", "graft-system")
    told = {
        ("Created", f"own: created ConfigMap {ns}/c"),
        ("Adopted", f"theirs: adopted ConfigMap {ns}/theirs: data.k"),
        ("Updated", f"own: updated ConfigMap {ns}/c: data.k"),
        ("Deleted", f"extra: deleted ConfigMap {ns}/extra"),
        ("Released", f"theirs: released ConfigMap {ns}/theirs: data.k"),
    }
    eventually(lambda: told <= events(cluster, ns), "an event for each write")
    assert replica.metric('graft_writes_total{action="create"}') == 3
    assert all({"time", "level", "message"} <= set(line) for line in replica.log())
    eventually(lambda: replica.metric("graft_drift_watches") == 0, "the watches to close")


def test_nothing_is_written_when_idle_or_after_a_restart(controllers, cluster, ns):
    first = controllers.start("--interval", "1s")
    controllers.submit(kube("c", config_map("c", ns, k="v")), outputs={"none": None, "half": 0.5})
    controllers.submit(kube("c", config_map("c", "nowhere")), name="failing")
    controllers.reaches()
    controllers.reaches("Failed", name="failing")
    controllers.patch({"spec": {"resources": [{"id": "c", "templat": {}}]}}, name="failing")
    controllers.reaches("Invalid", name="failing")
    before = len(cluster.writes())
    first.reconciles(4)
    assert first.stop() == 0
    controllers.start("--interval", "1s").reconciles(4)
    assert cluster.writes()[before:] == []


@pytest.mark.parametrize(
    ("spoilt", "said"),
    [
        ({"lifecycel": {"delete": "abandon"}}, 'did you mean "lifecycle"?'),
        ({"template": config_map("bad", "default", version=1.30)}, "quote"),
        ({"template": manifest("Widget", "w", api="example.com/v1")}, 'no kind "Widget"'),
    ],
)
def test_a_fault_in_the_declaration_stops_every_write(controllers, cluster, ns, spoilt, said):
    controllers.start()
    controllers.submit(kube("good", config_map("c", ns)), kube("bad", config_map("bad", ns)) | spoilt)
    status = controllers.reaches("Invalid")
    assert holding(status) == {"Stalled"} and said in conditions(status)["Stalled"]["message"]
    assert data(cluster, ns) is None


def test_an_emptied_stack_prunes_nothing_and_is_still_torn_down(controllers, cluster, ns):
    controllers.start()
    controllers.submit(kube("c", config_map("c", ns, k="v")))
    controllers.reaches()
    controllers.submit()
    controllers.reaches("Invalid")
    assert data(cluster, ns) == {"k": "v"}
    controllers.delete()
    assert data(cluster, ns) is None


def test_a_wait_shows_in_status_and_ends_by_watch(controllers, cluster, ns):
    controllers.start()
    source = kube("source", config_map("source", ns), role="watcher")
    controllers.submit(source, kube("c", config_map("c", ns, k="${source.data.k}")))
    status = controllers.reaches("Waiting")
    assert holding(status) == {"Reconciling"} and status["resources"]["waiting"] == 2
    seed(cluster, config_map("source", ns, k="0"))
    for round in map(str, range(8)):  # a source that moves is no fight
        cluster.request("PATCH", map_path(ns, "source"), {"data": {"k": round}}, MERGE)
        becomes(cluster, ns, k=round)
    controllers.reaches()


def test_secrets_reach_no_status_event_or_log(controllers, cluster, ns):
    replica = controllers.start()
    secret = "correct-horse-battery"
    seed(cluster, manifest("Secret", "source", ns, stringData={"k": secret}))
    source = kube("source", manifest("Secret", "source", ns), role="watcher")
    copy = kube("copy", manifest("Secret", "copy", ns, data={"k": "${source.data.k}"}))
    controllers.submit(source, copy, outputs={"k": "${copy.data.k}"}, approval="manual")
    planned = controllers.reaches("AwaitingApproval")
    controllers.annotate(APPROVE, planned["plan"]["id"])
    status = controllers.reaches()
    eventually(lambda: "Created" in dict(events(cluster, ns)), "the event")
    shown = json.dumps([planned, status, list(events(cluster, ns)), replica.log()])
    assert status["outputs"] == {"k": "(sensitive)"}
    assert secret not in shown and base64.b64encode(secret.encode()).decode() not in shown


def test_a_fight_ends_in_conflict(controllers, cluster, ns):
    replica = controllers.start()
    controllers.submit(kube("c", config_map("c", ns, k="v")), kube("calm", config_map("calm", ns, k="v")))
    controllers.reaches()
    for _ in range(5):
        spoil(cluster, ns)
        becomes(cluster, ns, k="v")
    spoil(cluster, ns)
    status = controllers.reaches("Conflict")
    assert holding(status) == {"Stalled"} and "data.k" in failures(status)["c"]["message"]
    assert "rival" in failures(status)["c"]["message"]
    spoil(cluster, ns, "calm")
    becomes(cluster, ns, "calm", k="v")
    assert data(cluster, ns) == {"k": "wrong"} and replica.metric(
        'graft_objects{kind="stacks.graft.dev",state="stalled"}'
    )
    controllers.annotate("retry", "now")
    becomes(cluster, ns, k="v")


def test_suspend_holds_repairs_and_teardown_and_replaces_nothing(controllers, cluster, ns):
    controllers.start()
    resources = [kube("c", config_map("c", ns, k="v")), kube("job", job("job", ns), replace="always")]
    controllers.submit(*resources)
    controllers.reaches()
    first_job = uid(cluster, "job", "job", ns)
    controllers.submit(*resources, suspend=True)
    controllers.reaches("Suspended")
    spoil(cluster, ns)
    controllers.submit(*resources)
    controllers.reaches()
    assert (data(cluster, ns), uid(cluster, "job", "job", ns)) == ({"k": "v"}, first_job)
    controllers.submit(*resources, vars={"release": "2"})
    controllers.reaches()
    assert uid(cluster, "job", "job", ns) not in (None, first_job)

    controllers.patch({"spec": {"suspend": True}})
    controllers.reaches("Suspended")
    spoil(cluster, ns)
    controllers.delete(wait=False)
    controllers.reaches("Suspended")
    assert data(cluster, ns) == {"k": "wrong"}
    controllers.patch({"spec": {"suspend": False}})
    eventually(lambda: controllers.get() is None and data(cluster, ns) is None, "the teardown")


def test_an_approval_is_good_once_and_teardown_needs_its_own(controllers, cluster, ns):
    replica = controllers.start("--interval", "1s")
    controllers.submit(kube("c", config_map("c", ns, k="v")), approval="manual")
    plan = controllers.reaches("AwaitingApproval")["plan"]
    assert plan["summary"] == "1 to create" and f"create c: ConfigMap {ns}/c" in plan["changes"]
    controllers.annotate(APPROVE, "another")
    replica.reconciles(2)
    assert data(cluster, ns) is None and ns not in cluster.kubectl("get", "secrets", "-n", "graft-system")
    controllers.annotate(APPROVE, plan["id"])
    assert "plan" not in controllers.reaches()

    cluster.request("DELETE", map_path(ns))
    again = controllers.reaches("AwaitingApproval")["plan"]
    assert again["changes"] == plan["changes"] and again["id"] != plan["id"]
    replica.stop()
    controllers.start("--interval", "1s").reconciles(2)
    assert data(cluster, ns) is None and controllers.get()["status"]["plan"] == again
    controllers.annotate(APPROVE, again["id"])
    controllers.reaches()

    controllers.delete(wait=False)
    teardown = controllers.reaches("AwaitingApproval")["plan"]
    assert teardown["summary"] == "1 to delete" and data(cluster, ns) == {"k": "v"}
    controllers.annotate(APPROVE, teardown["id"])
    eventually(lambda: controllers.get() is None and data(cluster, ns) is None, "the teardown")


def test_one_approval_lasts_through_a_wait(controllers, cluster, ns):
    controllers.start()
    gate = kube("gate", config_map("gate", ns, k="v")) | {"readyWhen": ["${has(gate.data.open)}"]}
    controllers.submit(gate, kube("c", config_map("c", ns, k="${gate.data.open}")), approval="manual")
    controllers.annotate(APPROVE, controllers.reaches("AwaitingApproval")["plan"]["id"])
    controllers.reaches("Waiting")
    cluster.request("PATCH", map_path(ns, "gate"), {"data": {"open": "yes"}}, MERGE)
    becomes(cluster, ns, k="yes")


def test_the_cli_and_the_controller_hand_a_stack_over(controllers, graft, cluster, ns):
    flags = ("--ledger", "cluster", "-n", ns)
    resources = [kube("c", config_map("c", ns, k="v"))]
    graft.apply(resources, *flags)
    before = len(cluster.writes())
    controllers.start()
    controllers.submit(*resources)
    controllers.reaches()
    assert {call["objectRef"]["resource"] for call in cluster.writes()[before:]} == {"stacks"}
    assert "suspend" in graft.apply(resources, *flags, code=1).err

    controllers.patch({"spec": {"suspend": True}})
    controllers.reaches("Suspended")
    awaited = kube("awaited", config_map("awaited", ns), role="watcher")
    running = graft.start("apply", "--yes", *graft.input([*resources, kube("d", config_map("d", ns)), awaited]), *flags)
    eventually(lambda: data(cluster, ns, "d") == {}, "the CLI's write")
    controllers.patch({"spec": {"suspend": False}})
    assert "ledger" in conditions(controllers.reaches("Waiting"))["Ready"]["message"]
    seed(cluster, config_map("awaited", ns))
    assert running.wait(60) == 0
    controllers.reaches()
    assert data(cluster, ns, "d") is None


def test_drift_is_watched_in_another_cluster_too(controllers, cluster, ns, graft):
    """The other cluster is this one, by another way in."""
    controllers.start()
    config = json.loads(cluster.kubeconfig.read_text())
    authority = base64.b64encode(cluster.ca.read_bytes()).decode()
    config["clusters"][0]["cluster"] = {"server": cluster.url, "certificate-authority-data": authority}
    tenant = controllers.tenant(resources=("secrets",))
    seed(cluster, manifest("Secret", "edge", tenant, stringData={"kubeconfig": json.dumps(config)}))
    targets = {"edge": {"kubernetes": {"kubeconfigSecret": {"name": "edge"}}}}
    controllers.submit(kube("c", config_map("c", ns, k="v")) | {"target": "edge"}, targets=targets, namespace=tenant)
    controllers.reaches(namespace=tenant)
    spoil(cluster, ns)
    becomes(cluster, ns, k="v")


def test_a_rule_that_moves_out_of_its_group_is_not_revoked(controllers, aws, ec2):
    controllers.start()
    group, ports = {"vpc_id": make_vpc(ec2), "name": "web"}, {"from_port": 22, "to_port": 22}
    inline = {"protocol": "tcp", "cidr_blocks": ["10.0.0.0/8"], **ports}
    controllers.submit(cloud("group", "aws_security_group", **group, ingress=[inline]))
    controllers.reaches()
    aws.calls.clear()
    rule = {"security_group_id": "${group.id}", "ip_protocol": "tcp", "cidr_ipv4": "10.0.0.0/8", **ports}
    controllers.submit(
        cloud("group", "aws_security_group", **group, tags={"team": "net"}),
        cloud("ssh", "aws_vpc_security_group_ingress_rule", **rule),
    )
    controllers.reaches()
    assert aws.writes() == ["CreateTags"]


def test_a_module_deletes_no_part_that_a_failed_resource_may_name(controllers, graft, aws):
    controllers.start()
    controllers.submit(vpc_in_module("old", "a"))
    controllers.reaches()
    aws.calls.clear()
    state = graft.folder / "late.tfstate"
    late = {"id": "state", "terraformState": {"path": str(state)}}
    controllers.submit(vpc_in_module("old", "c"), late, vpc_alone("a") | {"dependsOn": ["state"]})

    eventually(lambda: "late.tfstate" in json.dumps(controllers.get()["status"]), "the missing state", 240)
    state.write_text(json.dumps({"version": 4, "serial": 1, "lineage": "l", "outputs": {}, "resources": []}))
    eventually(lambda: "Ready" in holding(controllers.get()["status"]), "the stack to settle", 240)
    assert aws.writes().count("CreateVpc") == 1 and "DeleteVpc" not in aws.writes()


def test_cloud_drift_denials_and_a_slow_create(controllers, cluster, aws, ec2, ns):
    replica = controllers.start("--interval", "1s")
    release = threading.Event()
    aws.before = lambda call: None if call.action != "CreateSubnet" or release.wait(120) else DENIED
    make_vpc(ec2, Name="prod")
    controllers.submit(*network()[:2])
    eventually(lambda: "CreateSubnet" in aws.writes(), "the slow create", 120)
    assert holding(controllers.reaches("Progressing")) == {"Reconciling"}
    controllers.submit(kube("c", config_map("c", ns)), name="quick")
    controllers.reaches(name="quick")
    controllers.delete(name="quick")
    release.set()
    controllers.reaches()
    ec2.delete_subnet(SubnetId=subnets(ec2)[0]["SubnetId"])
    eventually(lambda: subnets(ec2), "the repair")

    aws.before = lambda call: DENIED if call.action == "CreateTags" else None
    tagged = cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": "prod", "team": "net"})
    controllers.submit(tagged, network()[1], kube("c", config_map("c", ns, k="v")))
    found = failures(controllers.reaches("Denied"))
    assert "CreateTags" in found["vpc"]["message"] and found["a"]["reason"] == "Blocked"
    replica.reconciles(3)
    assert aws.writes().count("CreateTags") <= 2 and data(cluster, ns) == {"k": "v"}
    controllers.delete()
    assert (len(vpcs(ec2)), subnets(ec2)) == (1, [])
    assert any(line.get("reason") == "Denied" for line in replica.log())


def test_each_thing_that_a_tenant_may_not_have_fails_alone_with_no_call(controllers, graft, cluster, aws, ns):
    controllers.start()
    tenant = controllers.tenant(resources=("configmaps", "secrets"), **{"graft.dev/aws-role-arn": ROLE})
    marker = graft.folder / "ran"
    program = {"command": "touch", "args": [str(marker)]}

    def kubeconfig(name, **user):
        config = json.loads(cluster.kubeconfig.read_text())
        config["clusters"][0]["cluster"] = {"server": cluster.url, "insecure-skip-tls-verify": True}
        config["users"][0]["user"] = user
        seed(cluster, manifest("Secret", name, tenant, stringData={"kubeconfig": json.dumps(config)}))
        return {"kubernetes": {"kubeconfigSecret": {"name": name}}}

    clusters = {
        "context": ({"kubernetes": {"context": "lab"}}, "by context"),
        "path": ({"kubernetes": {"kubeconfig": str(cluster.kubeconfig)}}, "by kubeconfig"),
        "server": ({"kubernetes": {"server": cluster.url, "exec": program}}, "by server"),
        "program": (kubeconfig("program", exec=program), "it has exec"),
        "file": (kubeconfig("file", tokenFile=str(marker)), "it has tokenFile"),
        "foreign": ({"kubernetes": {"kubeconfigSecret": {"name": "any", "namespace": ns}}}, "forbidden"),
    }
    clouds = {
        "role": ({"provider": "aws", "config": {"assume_role": [{"role_arn": ROLE}]}}, "assume_role"),
        "endpoint": ({"provider": "aws", "config": {"endpoints": [{"ec2": aws.url}]}}, "endpoints"),
        "region": ({"provider": "aws", "config": {"region": "us-east-1/x"}}, "region"),
    }
    refused = [
        *((kube(id, config_map(id, tenant)) | {"target": id}, said) for id, (_, said) in clusters.items()),
        *((network()[0] | {"id": id, "target": id}, said) for id, (_, said) in clouds.items()),
        (kube("elsewhere", config_map("c", ns)), f"system:serviceaccount:{tenant}:default"),
        (cloud("random", "random_password", length=8), "the random provider"),
        (cloud("missing", "nowhere_thing"), "the nowhere provider"),
        (cloud("unlisted", "aws_gamelift_script", name="x"), "not a catalogued type"),
        (cloud("reader", "aws_vpc", cidr_block="10.0.0.0/16", filename=str(marker)), "names a file"),
        ({"id": "runner", "data": "external", "fields": {"program": ["touch", str(marker)]}}, "the external provider"),
        ({"id": "fetcher", "data": "aws_ip_ranges", "fields": {"url": aws.url}}, "the data source aws_ip_ranges"),
        ({"id": "module", "module": {"inline": ""}}, "a module"),
        ({"id": "local", "terraformState": {"path": str(marker)}}, "Terraform state"),
        ({"id": "folder", "terraformState": {"dir": str(graft.folder)}}, "Terraform state"),
        ({"id": "bucket", "terraformState": {"s3": {"bucket": "states", "key": "k"}}}, "Terraform state"),
        ({"id": "state", "terraformState": {"secret": {"name": "s", "namespace": ns}}}, "forbidden"),
    ]
    targets = {id: target for id, (target, _) in (clusters | clouds).items()}
    own = kube("own", config_map("c", tenant, k="v"))
    controllers.submit(own, *(resource for resource, _ in refused), targets=targets, namespace=tenant)
    found = failures(controllers.reaches("Denied", namespace=tenant))
    for resource, said in refused:
        assert found[resource["id"]]["reason"] == "Denied" and said in found[resource["id"]]["message"]
    assert data(cluster, tenant) == {"k": "v"} and data(cluster, ns) is None
    assert aws.calls == [] and not marker.exists()


def test_a_tenant_reaches_aws_by_its_namespaces_role_as_it_is_at_the_time(controllers, cluster, aws, ec2):
    controllers.start()
    tenant = controllers.tenant()
    theirs = aws.client("ec2", role=ROLE)

    def annotate(**annotations):
        cluster.request("PATCH", f"/api/v1/namespaces/{tenant}", {"metadata": {"annotations": annotations}}, MERGE)

    def denial():
        return failures(controllers.reaches("Denied", namespace=tenant))["vpc"]["message"]

    controllers.submit(network()[0], namespace=tenant)
    assert "no AWS role" in denial()
    annotate(**{"services.k8s.aws/owner-account-id": "222222222222"})
    eventually(lambda: "mapped to no role" in denial(), "the unmapped account")
    assert aws.calls == []
    seed(cluster, config_map("ack-role-account-map", "graft-system", **{"222222222222": ROLE}))
    controllers.reaches(namespace=tenant)
    assert (len(vpcs(theirs)), vpcs(ec2)) == (1, [])

    annotate(**{"services.k8s.aws/owner-account-id": None})
    controllers.delete(wait=False, namespace=tenant)
    assert "no AWS role" in denial() and len(vpcs(theirs)) == 1
    annotate(**{"graft.dev/aws-role-arn": ROLE})
    eventually(lambda: controllers.get(namespace=tenant) is None, "the teardown", 120)
    assert vpcs(theirs) == []


def test_a_tenant_reads_a_data_source_by_its_role_and_has_its_own_pins(controllers, ns):
    controllers.start()
    tenant = controllers.tenant(**{"graft.dev/aws-role-arn": ROLE})
    me = {"id": "me", "data": "aws_caller_identity"}
    controllers.submit(me, providers={"aws": "< 2"})
    assert "pins aws to < 2" in json.dumps(controllers.reaches("Invalid"))
    controllers.submit(me, providers={"aws": "~> 6.0"}, outputs={"account": "${me.account_id}"}, namespace=tenant)
    assert controllers.reaches(namespace=tenant)["outputs"] == {"account": "222222222222"}


def test_the_installed_rights_are_enough(controllers, graft, cluster, ns):
    """With no right to watch every Pod template, drift is watched as the tenant."""
    controllers.install()
    token = cluster.kubectl("create", "token", "graft", "-n", "graft-system").strip()
    graft.env["KUBECONFIG"] = str(cluster.write_kubeconfig(graft.folder / "account.kubeconfig", token=token))
    replica = controllers.start()
    tenant = controllers.tenant(resources=("podtemplates",), account="deployer")
    pod = manifest("PodTemplate", "p", tenant, template={"spec": {"containers": [{"name": "a", "image": "a:1"}]}})
    controllers.submit(kube("p", pod), namespace=tenant, serviceAccountName="deployer")
    controllers.submit(*(kube(f"c{index}", config_map(f"c{index}", ns)) for index in range(60)))
    controllers.reaches(namespace=tenant)
    controllers.reaches()
    cluster.request("DELETE", f"/api/v1/namespaces/{tenant}/podtemplates/p")
    eventually(lambda: cluster.request("GET", f"/api/v1/namespaces/{tenant}/podtemplates/p"), "the repair", 30)
    controllers.delete()
    assert ns + "-" + ns not in cluster.kubectl("get", "secrets", "-n", "graft-system")
    eventually(lambda: "Created" in dict(events(cluster, ns)), "events")
    assert [line for line in replica.log() if line["level"] != "info"] == []

    cluster.request("DELETE", f"/apis/rbac.authorization.k8s.io/v1/namespaces/{tenant}/rolebindings/own")
    cluster.request("DELETE", f"/api/v1/namespaces/{tenant}")
    eventually(lambda: controllers.get(namespace=tenant) is None, "the Stack to go with its namespace", 120)
