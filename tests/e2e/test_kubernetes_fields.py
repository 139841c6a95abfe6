"""Which fields of a Kubernetes object graft compares, writes, keeps and gives back."""

import base64
import copy
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import config_map, deployment, job, kube, manifest, seed

from sandbox import eventually


def pod_spec(object):
    return object["spec"]["template"]["spec"]


def managers(object):
    return sorted(entry["manager"] for entry in object["metadata"].get("managedFields", []))


def changes(result):
    return {change["path"]: change["after"] for row in result.rows.values() for change in row["changes"]}


def apply_as_former_owner(cluster, object):
    """Fails on a conflict."""
    cluster.kubectl("apply", "--server-side", "--field-manager=other-tool", "-f", "-", stdin=json.dumps(object))


def assert_settled(graft, cluster, source):
    """Another apply sends nothing but reads, not even a dry run."""
    before = len(cluster.calls())
    assert set(graft.apply(source).actions.values()) == {"none"}
    assert {call["verb"] for call in cluster.calls()[before:]} <= {"get", "list"}


def workloads(ns):
    """Objects that the server fills in, normalises and thins out."""
    container = {
        "name": "main",
        "image": "a:1",
        "args": [],
        "stdin": False,
        "env": [
            {"name": "EMPTY", "value": ""},
            {"name": "A<B", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
        ],
        "ports": [{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}],
        "resources": {"limits": {"cpu": 0.5, "memory": "1024Mi"}},
        "readinessProbe": {"httpGet": {"port": 53}, "initialDelaySeconds": 0},
    }
    pod = {
        "containers": [container],
        "volumes": [{"name": "tmp", "emptyDir": {}}],
        "hostNetwork": False,
        "nodeSelector": {},
    }
    claim = {
        "metadata": {"name": "data"},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1024Mi"}}},
    }
    template = {"metadata": {"labels": {"app": "db"}, "creationTimestamp": None}, "spec": pod}
    database = {"selector": {"matchLabels": {"app": "db"}}, "template": template, "volumeClaimTemplates": [claim]}
    rbac = "rbac.authorization.k8s.io"
    return [
        manifest("StatefulSet", "db", ns, api="apps/v1", spec=database),
        manifest("Service", "db", ns, spec={"selector": {"app": "db"}, "ports": [{"port": 53}]}),
        manifest(
            "NetworkPolicy",
            "db",
            ns,
            api="networking.k8s.io/v1",
            spec={"podSelector": {}, "ingress": [{"ports": [{"port": 53}]}]},
        ),
        manifest(
            "RoleBinding",
            "db:read",
            ns,
            api=f"{rbac}/v1",
            roleRef={"kind": "Role", "name": "db", "apiGroup": rbac},
            subjects=[{"kind": "User", "name": "a"}],
        ),
        manifest(
            "Role", "db", ns, api=f"{rbac}/v1", rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]
        ),
        manifest("ResourceQuota", "db", ns, spec={"hard": {"services": 10, "requests.storage": "0.5Ti"}}),
        manifest("Secret", "db", ns, type="Opaque", stringData={"empty": ""}, data={"wrapped": "YWJj\nZGVm\n"}),
        manifest(
            "ConfigMap", "db", ns, data={"odd": "a \u2028 b\x7f\x85\ufeff\uffff \U0001f600"}, binaryData={"b": "AAE="}
        ),
    ]


def test_what_the_server_normalises_is_no_drift(graft, cluster, ns):
    assert "warning" not in graft.apply(workloads(ns)).err.lower()
    assert cluster.get("cm", "db", ns)["data"] == workloads(ns)[-1]["data"]
    assert_settled(graft, cluster, workloads(ns))


def test_adopting_what_matches_writes_nothing(graft, cluster, ns):
    source = workloads(ns)[:-1]
    seed(cluster, *source)
    before = len(cluster.writes())
    graft.plan(source, "--detailed-exitcode")
    assert set(graft.apply(source).actions.values()) == {"adopt"}
    assert len(cluster.writes()) == before
    assert_settled(graft, cluster, source)


def test_an_exported_object_applies_as_it_is(graft, cluster, ns):
    cluster.kubectl("apply", "-f", "-", stdin=json.dumps(deployment("web", ns)))
    exported = cluster.kubectl("get", "deploy", "web", "-n", ns, "-oyaml", "--show-managed-fields")
    graft.plan(exported, "--detailed-exitcode")
    cluster.kubectl("delete", "deploy", "web", "-n", ns)
    graft.apply(exported)
    assert "annotations" not in cluster.get("deploy", "web", ns)["metadata"]


def test_a_part_dropped_from_a_value_that_is_written_whole(graft, cluster, ns):
    rule = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}

    def source(rule, **selector):
        role = manifest("Role", "r", ns, api="rbac.authorization.k8s.io/v1", rules=[rule])
        return [role, manifest("Service", "s", ns, spec={"selector": selector, "ports": [{"port": 80}]})]

    graft.apply(source(rule | {"resourceNames": ["one"]}, app="a", tier="b"))
    graft.apply(source(rule, app="a"))
    assert cluster.get("role", "r", ns)["rules"] == [rule]
    assert cluster.get("svc", "s", ns)["spec"]["selector"] == {"app": "a"}


def test_a_then_b_ends_as_b_alone(graft, cluster, ns):
    plain = deployment("web", ns)
    rich = deployment("web", ns, replicas=3, minReadySeconds=5)
    pod_spec(rich)["containers"][0] |= {
        "env": [{"name": "A", "value": "1"}],
        "livenessProbe": {"tcpSocket": {"port": 80}},
    }
    pod_spec(rich)["containers"].append({"name": "side", "image": "b:1"})
    graft.apply([plain])
    alone = cluster.get("deploy", "web", ns)["spec"]
    graft.apply([rich])
    assert set(changes(graft.apply([plain]))) == {
        "spec.replicas",
        "spec.minReadySeconds",
        "spec.template.spec.containers[0].env",
        "spec.template.spec.containers[0].livenessProbe",
        "spec.template.spec.containers[1]",
    }
    assert cluster.get("deploy", "web", ns)["spec"] == alone
    assert_settled(graft, cluster, [plain])


def test_leaving_the_rolling_strategy_takes_its_defaults_along(graft, cluster, ns):
    graft.apply([deployment("web", ns)])
    source = [deployment("web", ns, "a:2", strategy={"type": "Recreate"})]
    assert "spec.strategy.rollingUpdate" in changes(graft.apply(source))
    live = cluster.get("deploy", "web", ns)
    assert (live["spec"]["strategy"], len(managers(live))) == ({"type": "Recreate"}, 1)
    assert_settled(graft, cluster, source)


def test_a_replacement_is_planned_for_a_value_known_only_after_apply(graft, cluster, ns):
    graft.apply([kube("job", job("j", ns), replace="whenNeeded")])
    source = [
        kube("new", config_map("new", ns)),
        kube("job", job("j", ns, "a:${new.metadata.uid}"), replace="whenNeeded"),
    ]
    assert graft.apply(source).actions == {"new": "create", "job": "replace"}
    assert_settled(graft, cluster, source)


def test_the_order_of_list_items_counts(graft, cluster, ns):
    source = deployment("web", ns)
    steps = pod_spec(source)["initContainers"] = [{"name": name, "image": "a:1"} for name in ("one", "two")]
    graft.apply([source])
    steps.reverse()
    assert changes(graft.apply([source])) == {"spec.template.spec.initContainers": ["two", "one"]}
    assert [step["name"] for step in pod_spec(cluster.get("deploy", "web", ns))["initContainers"]] == ["two", "one"]


def test_a_dropped_field_keeps_its_value_unless_graft_added_it(graft, cluster, ns):
    theirs = deployment("web", ns, replicas=2)
    pod_spec(theirs)["containers"][0]["env"] = [{"name": name, "value": "theirs"} for name in "ABC"]
    seed(cluster, theirs)

    def source(spec, **container):
        template = {"spec": {"containers": [{"name": "main", **container}]}}
        return [manifest("Deployment", "web", ns, api="apps/v1", spec={"template": template, **spec})]

    env = [{"name": name, "value": "ours"} for name in "ACD"]
    graft.apply(
        source({"replicas": 5, "minReadySeconds": 9}, env=env, resources={"requests": {"cpu": "2", "memory": "1Gi"}})
    )
    graft.apply(source({}, env=env[1:2]))
    live = cluster.get("deploy", "web", ns)
    (main,) = pod_spec(live)["containers"]
    assert (live["spec"]["replicas"], live["spec"].get("minReadySeconds")) == (5, None)
    assert [(each["name"], each["value"]) for each in main["env"]] == [("A", "ours"), ("B", "theirs"), ("C", "ours")]
    assert main["resources"] == {"requests": {"cpu": "2"}}
    assert_settled(graft, cluster, source({}, env=env[1:2]))

    graft.destroy()
    released = cluster.get("deploy", "web", ns)
    assert (released["spec"], managers(released)) == (live["spec"], ["other-tool"])
    apply_as_former_owner(cluster, theirs)


def test_a_restored_entry_is_its_former_owners_again(graft, cluster, ns):
    seed(cluster, config_map("c", ns, k="theirs"))
    graft.apply([config_map("c", ns, k="ours", added="ours")])
    graft.destroy()
    assert cluster.get("cm", "c", ns)["data"] == {"k": "theirs"}
    apply_as_former_owner(cluster, config_map("c", ns, k="newer"))
    apply_as_former_owner(cluster, config_map("c", ns))
    assert "data" not in cluster.get("cm", "c", ns)


def test_entries_that_nobody_holds_survive_the_last_of_ours(graft, cluster, ns):
    path = f"/api/v1/namespaces/{ns}/configmaps/c"
    graft.apply([manifest("ConfigMap", "c", ns, labels={"ours": "1"}, data={"k": "v"})])
    claims = cluster.request("GET", path)["metadata"]["managedFields"]
    for patch in ({"labels": {"stray": "1"}}, {"managedFields": claims}):
        cluster.request("PATCH", path, {"metadata": patch}, "application/merge-patch+json")
    graft.apply([config_map("c", ns, k="v")])
    assert cluster.request("GET", path)["metadata"]["labels"] == {"stray": "1"}
    assert_settled(graft, cluster, [config_map("c", ns, k="v")])


def test_an_entry_that_another_manager_has_set_too_is_left(graft, cluster, ns):
    graft.apply([config_map("c", ns, k="v", shared="v")])
    seed(cluster, config_map("c", ns, shared="v"))
    graft.apply([config_map("c", ns, k="v")])
    assert cluster.get("cm", "c", ns)["data"] == {"k": "v", "shared": "v"}
    assert_settled(graft, cluster, [config_map("c", ns, k="v")])


def test_releasing_what_was_never_written_writes_nothing(graft, cluster, ns):
    seed(cluster, config_map("c", ns, k="v"))
    graft.apply([config_map("c", ns, k="v")])
    before = len(cluster.writes())
    assert list(graft.destroy().actions.values()) == ["release"]
    assert len(cluster.writes()) == before


def test_two_resources_share_an_object(graft, cluster, ns):
    first, second = kube("first", config_map("c", ns, a="1")), kube("second", config_map("c", ns, b="2"))
    graft.apply([first, second])
    assert cluster.get("cm", "c", ns)["data"] == {"a": "1", "b": "2"}
    graft.apply([second])
    assert cluster.get("cm", "c", ns)["data"] == {"b": "2"}
    assert graft.destroy().actions == {"second": "delete"}


def test_initial_fields_are_neither_reset_nor_removed(graft, cluster, ns):
    initial = ["spec.replicas", "spec.template.spec.containers[0].image"]
    graft.apply([kube("web", deployment("web", ns, replicas=2), initial=initial)])
    source = [kube("web", deployment("web", ns, "a:2", replicas=4, minReadySeconds=1), initial=initial)]
    assert changes(graft.apply(source)) == {"spec.minReadySeconds": 1}
    live = cluster.get("deploy", "web", ns)
    assert (live["spec"]["replicas"], pod_spec(live)["containers"][0]["image"]) == (2, "a:1")
    assert_settled(graft, cluster, source)


def test_dropping_anothers_taint_needs_an_explicit_take(graft, cluster, ns):
    def node(*keys):
        return manifest("Node", ns, spec={"taints": [{"key": key, "effect": "NoSchedule"} for key in keys]})

    def taints():
        return [taint["key"] for taint in cluster.get("node", ns)["spec"]["taints"]]

    seed(cluster, node("theirs"))
    before = taints()
    assert "other-tool" in graft.apply([kube("node", node("ours"))], code=1).text
    assert taints() == before
    graft.apply([kube("node", node(*before, "ours"))])
    assert taints() == [*before, "ours"]
    seed(cluster, node("theirs"))
    graft.apply([kube("node", node("ours"), conflict="take")])
    assert taints() == ["ours"]


@pytest.mark.parametrize("tool", ["kubectl-client-side-apply", "helm"])
def test_objects_of_helm_and_of_client_side_apply(graft, cluster, ns, tool):
    theirs = manifest("Secret", "s", ns, stringData={"a": "their-password", "b": "2"})
    if tool == "helm":
        theirs["metadata"]["annotations"] = {"meta.helm.sh/release-name": "shop"}
        cluster.request("POST", f"/api/v1/namespaces/{ns}/secrets?fieldManager=helm", theirs)
    else:
        cluster.kubectl("apply", "-f", "-", stdin=json.dumps(theirs))
    before = cluster.get("secret", "s", ns)
    stack = graft.stack(
        kube("s", manifest("Secret", "s", ns, stringData={"a": "ours"})), outputs={"m": "${s.metadata}"}
    )
    shown = graft.run("apply", *graft.input(stack), "--yes").text
    assert f"taken from {tool}" in shown
    assert "may undo this" in shown
    assert "their-password" not in shown + graft.run("output", "--stack", graft.name, "-o", "json").text
    graft.destroy()
    after = cluster.get("secret", "s", ns)
    assert (after["data"], after["metadata"]["annotations"]) == (before["data"], before["metadata"]["annotations"])
    assert managers(after) == [tool]


def test_immutable_fields_are_named(graft, cluster, ns):
    database = workloads(ns)[0]
    frozen = manifest("ConfigMap", "c", ns, immutable=True, data={"k": "1"})
    graft.apply([database, frozen])
    database["spec"] |= {"serviceName": "other", "replicas": 2}
    frozen["data"]["k"] = "2"
    text = graft.apply([database, frozen], code=1).err
    assert "spec.serviceName cannot be changed in place" in text
    assert "data.k cannot be changed in place" in text


def test_an_invalid_declaration_replaces_nothing(graft, cluster, ns):
    source = deployment("web", ns)
    graft.apply([kube("web", source, replace="whenNeeded")])
    before = cluster.get("deploy", "web", ns)
    source["spec"]["selector"] = {"matchLabels": {"app": "not-the-templates"}}
    assert "does not match" in graft.apply([kube("web", source, replace="whenNeeded")], code=1).text
    assert cluster.get("deploy", "web", ns) == before


@pytest.fixture
def webhook(cluster, ns):
    """Forces the replicas and the label `tier` of the namespace's Deployments."""
    patch = [
        {"op": "add", "path": "/spec/replicas", "value": 2},
        {"op": "add", "path": "/metadata/labels", "value": {"tier": "forced"}},
    ]

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = {
                "allowed": True,
                "patchType": "JSONPatch",
                "patch": base64.b64encode(json.dumps(patch).encode()).decode(),
            }
            review["response"] = {"uid": review.pop("request")["uid"], **answer}
            body = json.dumps(review).encode()
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
            )

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cluster.ca, cluster.ca.with_suffix(".key"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        hook = {
            "name": "force.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {
                "url": f"https://127.0.0.1:{server.server_port}",
                "caBundle": base64.b64encode(cluster.ca.read_bytes()).decode(),
            },
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns}},
            "rules": [
                {"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["*"], "resources": ["deployments"]}
            ],
        }
        seed(
            cluster,
            manifest("MutatingWebhookConfiguration", ns, api="admissionregistration.k8s.io/v1", webhooks=[hook]),
        )
        trial = f"/apis/apps/v1/namespaces/{ns}/deployments?dryRun=All"
        eventually(
            lambda: cluster.request("POST", trial, deployment("trial", ns))["spec"]["replicas"] == 2, "the webhook"
        )
        yield
        cluster.kubectl("delete", "mutatingwebhookconfiguration", ns)
        server.shutdown()


@pytest.mark.usefixtures("webhook")
def test_a_difference_that_survives_a_write_is_reported_and_not_rewritten(graft, cluster, ns):
    source = deployment("web", ns, replicas=5)
    source["metadata"]["labels"] = {"tier": "ours"}
    warnings = graft.apply([source]).err
    assert "spec.replicas is not as declared" in warnings
    assert "metadata.labels.tier is not as declared" in warnings
    assert_settled(graft, cluster, [source])
    assert "spec.replicas stays 2" in graft.run("plan", *graft.input([source])).out

    source["spec"]["replicas"] = 6
    graft.plan([source], "--detailed-exitcode")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda doc: doc["spec"].update(replica=1), "unknown field spec.replica"),
        (lambda doc: doc["spec"].update(replicas="1"), "spec.replicas takes an integer"),
        (lambda doc: pod_spec(doc)["containers"][0].update(resources={"limits": {"memory": "1GB"}}), "not a quantity"),
        (lambda doc: pod_spec(doc)["containers"].append(copy.deepcopy(pod_spec(doc)["containers"][0])), "item twice"),
        (lambda doc: doc.update(kind="Deploymnet"), '"Deployment"'),
        (lambda doc: doc.update(apiVersion="extensions/v1beta1"), "apps/v1"),
        (lambda doc: doc.update(apiVersion="apps/v2"), "served as apps/v1"),
        (lambda doc: doc.update(apiVersion="example.com/v1", kind="Widget"), "CustomResourceDefinition"),
        (lambda doc: doc["metadata"].update(name="../pods/x"), "cannot be a name"),
    ],
)
def test_a_faulty_manifest_is_located_before_any_write(graft, cluster, ns, change, message):
    source = deployment("web", ns)
    change(source)
    before = len(cluster.writes())
    errors = graft.apply([config_map("sound", ns), source], code=1).err
    assert message in errors
    assert "input.yaml:" in errors
    assert len(cluster.writes()) == before
