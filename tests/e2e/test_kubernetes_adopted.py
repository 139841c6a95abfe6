"""Edits to objects that another tool applied, and taking them over."""

import copy
import json

import pytest
from harness import config_map, deployment, kube, manifest, seed
from test_kubernetes_fields import assert_settled, changes, managers, pod_spec

from sandbox import eventually

RBAC = "rbac.authorization.k8s.io/v1"
PATHS = {
    "ClusterRole": f"/apis/{RBAC}/clusterroles",
    "ConfigMap": "/api/v1/namespaces/{}/configmaps",
    "Deployment": "/apis/apps/v1/namespaces/{}/deployments",
    "PodDisruptionBudget": "/apis/policy/v1/namespaces/{}/poddisruptionbudgets",
    "Role": f"/apis/{RBAC}/namespaces/{{}}/roles",
    "Secret": "/api/v1/namespaces/{}/secrets",
    "Service": "/api/v1/namespaces/{}/services",
}


def collection(doc):
    return PATHS[doc["kind"]].format(doc["metadata"].get("namespace"))


def address(doc):
    return f"{collection(doc)}/{doc['metadata']['name']}"


def install(cluster, tool, *docs):
    if tool == "client-side":
        cluster.kubectl("apply", "-f", "-", stdin="\n".join(map(json.dumps, docs)))
    elif tool == "server-side":
        seed(cluster, *docs)
    else:
        for doc in copy.deepcopy(docs):
            doc["metadata"]["annotations"] = {"meta.helm.sh/release-name": "shop"}
            cluster.request("POST", f"{collection(doc)}?fieldManager={tool}", doc)


def edit(cluster, doc, path, value, op="replace", manager="kubectl-edit"):
    patch = [{"op": op, "path": path, "value": value}]
    cluster.request("PATCH", f"{address(doc)}?fieldManager={manager}", patch, "application/json-patch+json")


def content(live):
    live = {key: value for key, value in live.items() if key not in ("metadata", "status")}
    for allocated in ("clusterIP", "clusterIPs"):
        live.get("spec", {}).pop(allocated, None)
    return live


def assert_as_fresh(cluster, docs):
    for doc in docs:
        twin = copy.deepcopy(doc)
        twin["metadata"]["name"] += "-fresh"
        fresh = cluster.request("POST", collection(doc) + "?dryRun=All", twin)
        assert content(cluster.request("GET", address(doc))) == content(fresh), address(doc)


def workload(name, ns, pod=None, spec=None, **container):
    doc = deployment(name, ns, **(spec or {}))
    pod_spec(doc)["containers"][0] |= container
    pod_spec(doc).update(pod or {})
    return doc


def service(name, ns, *ports):
    return manifest("Service", name, ns, spec={"selector": {"app": "web"}, "ports": list(ports)})


def rule(resource, *verbs):
    return {"apiGroups": [""], "resources": [resource], "verbs": list(verbs)}


def role(name, ns, *rules):
    return manifest("Role", name, ns, api=RBAC, rules=list(rules))


def budget(name, ns, **spec):
    return manifest("PodDisruptionBudget", name, ns, api="policy/v1", spec={"selector": {}, **spec})


def taken_over(docs, **lifecycle):
    return [kube(f"r{index}", doc, takeover=True, **lifecycle) for index, doc in enumerate(docs)]


def notes(result):
    return [note for row in result.rows.values() for note in row["notes"]]


def edits(ns):
    """Each object before and after."""
    by_field = {"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}

    def mounted(name, volume, path, **source):
        mounts = [{"name": volume, "mountPath": path}] if path else []
        return workload(name, ns, {"volumes": [{"name": volume, **source}]}, volumeMounts=mounts)

    def renamed(doc):
        pod_spec(doc)["containers"][0]["name"] = "server"
        return doc

    return [
        (workload("renamed", ns), renamed(workload("renamed", ns))),
        (workload("strategy", ns), workload("strategy", ns, spec={"strategy": {"type": "Recreate"}})),
        (workload("env", ns, env=[{"name": "A", "value": "1"}]), workload("env", ns, env=[by_field])),
        (workload("env-back", ns, env=[by_field]), workload("env-back", ns, env=[{"name": "A", "value": "1"}])),
        (workload("args", ns, args=["serve", "--old"]), workload("args", ns, args=["run"])),
        (
            workload("probe", ns, livenessProbe={"httpGet": {"port": 80}}),
            workload("probe", ns, livenessProbe={"exec": {"command": ["true"]}}),
        ),
        (mounted("source", "v", "/v", emptyDir={}), mounted("source", "v", "/v", configMap={"name": "c"})),
        (mounted("volume", "v", "/v", emptyDir={}), mounted("volume", "w", None, emptyDir={})),
        (service("named", ns, {"name": "http", "port": 80}), service("named", ns, {"name": "http", "port": 8080})),
        (service("unnamed", ns, {"port": 80}), service("unnamed", ns, {"port": 8080})),
        (role("rules", ns, rule("pods", "get"), rule("secrets", "get")), role("rules", ns, rule("nodes", "list"))),
        (budget("budget", ns, minAvailable=1), budget("budget", ns, maxUnavailable=1)),
    ]


@pytest.mark.parametrize("tool", ["client-side", "server-side", "helm"])
def test_an_adopted_object_takes_the_edits_of_a_created_one(graft, cluster, ns, tool):
    old, new = map(list, zip(*edits(ns), strict=True))
    install(cluster, tool, *old)
    adoption = graft.apply(old)
    assert not any(row["writes"] for row in adoption.rows.values())
    assert "takeover" not in adoption.text
    assert_settled(graft, cluster, old)
    graft.apply(new)
    assert_as_fresh(cluster, new)
    assert cluster.request("GET", address(new[0]))["metadata"]["generation"] == 2, "one rollout"
    assert_settled(graft, cluster, new)


def test_a_choice_changes_at_first_contact_too(graft, cluster, ns):
    chosen = {"strategy", "env", "env-back", "probe", "source", "named", "unnamed", "budget"}
    old, new = map(list, zip(*(pair for pair in edits(ns) if pair[0]["metadata"]["name"] in chosen), strict=True))
    install(cluster, "helm", *old)
    assert "helm holds" in graft.apply([kube("env", new[1], conflict="fail")], code=1).text
    graft.apply(new)
    assert_as_fresh(cluster, new)


def test_what_was_never_declared_does_not_give_way_to_a_mistake(graft, cluster, ns):
    limited = workload("web", ns, resources={"limits": {"cpu": "1"}})
    install(cluster, "helm", limited, service("s", ns, {"port": 80}), role("r", ns, rule("secrets", "get")))
    source = [
        workload("web", ns, resources={"requests": {"cpu": "2"}}),
        service("s", ns, {"name": "metrics", "port": 9090}),
        role("r", ns, rule("pods", "get")),
    ]
    before = len(cluster.writes())
    assert all(row["error"] for row in graft.apply(source, code=1).rows.values())
    assert len(cluster.writes()) == before


def test_an_item_edited_by_hand_is_repaired_and_a_foreign_one_stays(graft, cluster, ns):
    web = workload("web", ns, args=["serve", "-v"], ports=[{"containerPort": 80}], env=[{"name": "A", "value": "1"}])
    source = [web, service("s", ns, {"port": 80, "targetPort": 8080}), role("r", ns, rule("pods", "get"))]
    container = "/spec/template/spec/containers/0"
    graft.apply(source)
    edit(cluster, web, f"{container}/env/1", {"name": "THEIRS", "value": "1"}, "add")
    graft.apply(source)
    edit(cluster, web, f"{container}/env/0", None, "remove")
    edit(cluster, web, f"{container}/ports/0/containerPort", 81)
    edit(cluster, web, f"{container}/args/1", "-q")
    edit(cluster, source[1], "/spec/ports/0", {"port": 81, "targetPort": 8081})
    edit(cluster, source[2], "/rules/0/verbs", ["delete"])
    graft.apply(source)
    assert_settled(graft, cluster, source)
    (live,) = pod_spec(cluster.request("GET", address(web)))["containers"]
    assert sorted(each["name"] for each in live["env"]) == ["A", "THEIRS"]
    assert (live["args"], [port["containerPort"] for port in live["ports"]]) == (["serve", "-v"], [80])
    assert_as_fresh(cluster, source[1:])

    edit(cluster, source[2], "/rules/1", rule("secrets", "get"), "add")
    assert "would drop items that kubectl-edit put there" in graft.apply(source, code=1).text


def test_a_dropped_field_that_stays_is_named_and_the_flag_is_named_once(graft, cluster, ns):
    old = [workload("web", ns, spec={"minReadySeconds": 5}), config_map("c", ns, kept="1", retired="2")]
    new = [workload("web", ns), config_map("c", ns, kept="1")]
    install(cluster, "helm", *old)
    graft.apply(old)
    result = graft.apply(new)
    assert sorted(notes(result)) == [
        "data.retired is no longer declared, and stays: helm has set it",
        "spec.minReadySeconds is no longer declared, and stays: helm has set it",
    ]
    assert result.err.count("takeover=true") == 1
    assert not any(row["writes"] for row in result.rows.values())
    assert_settled(graft, cluster, new)
    assert "takeover" not in graft.plan([kube("c", config_map("c", ns, kept="1"), role="contributor")]).text


@pytest.mark.parametrize("tool", ["client-side", "server-side", "terraform-provider-helm"])
def test_a_takeover_leaves_a_fresh_object_and_the_fields_of_controllers(graft, cluster, ns, tool):
    old = workload("web", ns, {"serviceAccountName": "old"}, {"replicas": 2}, securityContext={"runAsUser": 0})
    old["metadata"]["labels"] = {"old": "1"}
    pod_spec(old)["containers"].append({"name": "sidecar", "image": "b:1"})
    secret = manifest("Secret", "s", ns, stringData={"kept": "1", "retired": "their-password"})
    install(cluster, tool, old, secret, config_map("c", ns, a="1", b="2"))
    scale = f"{address(old)}/scale?fieldManager=autoscaler"
    cluster.request("PATCH", scale, {"spec": {"replicas": 7}}, "application/merge-patch+json")
    edit(cluster, old, "/metadata/labels/theirs", "1", "add", "operator")
    new = [workload("web", ns), {**secret, "stringData": {"kept": "1"}}, config_map("c", ns, a="1", b="2")]

    result = graft.apply(taken_over(new))
    assert {"spec.template.spec.containers[1]", "metadata.labels.old", "data.retired"} <= set(changes(result))
    assert not any("dnsPolicy" in path for path in changes(result)), "a default comes back, so it is no change"
    assert "dGhlaXItcGFzc3dvcmQ" not in result.text
    assert_as_fresh(cluster, [workload("web", ns, spec={"replicas": 7}), *new[1:]])
    live = cluster.request("GET", address(old))
    assert (live["metadata"]["labels"], live["metadata"].get("annotations")) == ({"theirs": "1"}, None)
    assert managers(live) == ["autoscaler", f"graft:{ns}:r0", "operator"]
    assert_settled(graft, cluster, taken_over(new))

    if tool != "server-side":  # there, nothing had to be written, so the other tool still holds it
        graft.apply([kube("r0", new[0]), kube("r1", new[1]), kube("r2", config_map("c", ns, a="1"))])
        assert cluster.request("GET", address(new[2]))["data"] == {"a": "1"}


def test_a_takeover_removes_an_entry_that_graft_had_overwritten(graft, cluster, ns):
    install(cluster, "helm", config_map("c", ns, a="1", b="theirs"))
    graft.apply([kube("r0", config_map("c", ns, a="1", b="ours"))])
    graft.apply(taken_over([config_map("c", ns, a="1")]))
    assert cluster.get("cm", "c", ns)["data"] == {"a": "1"}


def test_what_stands_in_the_way_of_a_takeover(graft, cluster, ns):
    names = ("shared", "protected", "lent", "initial")
    install(cluster, "helm", *(config_map(name, ns, a="1", b="2") for name in names))
    edit(cluster, config_map("protected", ns), "/metadata/annotations/graft.dev~1takeover", "false", "add")
    result = graft.apply(
        [
            kube("first", config_map("shared", ns, a="1"), takeover=True),
            kube("second", config_map("shared", ns, b="2"), takeover=True),
            kube("protected", config_map("protected", ns, a="1"), takeover=True),
            kube("lent", config_map("lent", ns, a="1"), takeover=True, role="contributor"),
            kube("initial", config_map("initial", ns, a="1"), takeover=True, initial=["data.b"]),
        ]
    )
    assert sum("it is not taken over" in note for note in notes(result)) == 4
    assert [cluster.request("GET", address(config_map(name, ns)))["data"] for name in names] == [
        {"a": "1", "b": "2"}
    ] * 4


def test_an_empty_list_that_a_controller_fills_is_left(graft, cluster, ns):
    selectors = {"clusterRoleSelectors": [{"matchLabels": {"into": ns}}]}
    source = [manifest("ClusterRole", ns, api=RBAC, rules=[], aggregationRule=selectors), role("r", ns)]
    graft.apply(source)
    for doc in source:
        edit(cluster, doc, "/rules", [rule("pods", "get")], "add", "controller")
    assert_settled(graft, cluster, source)
    assert notes(graft.plan(source)) == ["rules is declared empty, and stays as controller has filled it"]


@pytest.mark.parametrize("tool", [None, "client-side"])
def test_a_repeated_key_is_kept_as_kubectl_keeps_it(graft, cluster, ns, tool):
    def source(*values, **container):
        ports = [{"name": name, "containerPort": 80} for name in ("http", "metrics")]
        own = {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
        env = [*({"name": "A", "value": value} for value in values), own, own]
        return [workload("web", ns, ports=ports, env=env, **container)]

    if tool:
        install(cluster, tool, *source("1", "2"))
        assert not any(row["writes"] for row in graft.apply(source("1", "2")).rows.values())
    for step in (source("1", "2"), source("1", "$(A)3", image="a:2"), source("4"), [workload("web", ns, image="a:3")]):
        graft.apply(step if not tool else taken_over(step))
        assert_as_fresh(cluster, step)
        assert_settled(graft, cluster, step if not tool else taken_over(step))


def test_a_namespace_goes_with_its_own_aggregated_api_that_is_down(graft, cluster, ns):
    space, group = f"{ns}-own", f"{ns}.example.com"
    spec = {"group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100}
    spec |= {"service": {"name": "absent", "namespace": space}, "insecureSkipTLSVerify": True}
    registration = manifest("APIService", f"v1.{group}", api="apiregistration.k8s.io/v1", spec=spec)
    graft.apply([manifest("Namespace", space), registration])
    eventually(lambda: group in str(cluster.request("GET", "/apis")), "the group to be listed")
    assert set(graft.destroy().actions.values()) == {"delete"}
