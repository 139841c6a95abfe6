"""The lifecycle where it meets a real API server. The engine's own rules are the stories in tests/unit/engine."""

import base64
import gzip
import json

import pytest
from harness import config_map, deployment, job, kube, manifest, seed, uid


def data_of(cluster, ns, name):
    found = cluster.request("GET", f"/api/v1/namespaces/{ns}/configmaps/{name}")
    return found and found.get("data", {})


def test_a_default_service_account_is_waited_for_annotated_and_given_back(graft, cluster, ns):
    namespace = kube("ns", manifest("Namespace", f"{ns}-new"))
    account = manifest(
        "ServiceAccount", "default", f"{ns}-new", annotations={"iam": "a", "graft.dev/role": "contributor"}
    )
    graft.apply([namespace, kube("sa", account)])
    assert cluster.get("sa", "default", f"{ns}-new")["metadata"]["annotations"] == {"iam": "a"}
    assert graft.apply([namespace]).actions["sa"] == "release"
    assert "annotations" not in cluster.get("sa", "default", f"{ns}-new")["metadata"]


def test_kube_system_is_labelled_and_never_owned(graft, cluster):
    before = cluster.get("ns", "kube-system")["metadata"]["labels"]
    graft.apply([manifest("Namespace", "kube-system", labels={graft.name: "x"})])
    assert cluster.get("ns", "kube-system")["metadata"]["labels"] == {**before, graft.name: "x"}
    assert list(graft.destroy().actions.values()) == ["release"]
    assert cluster.get("ns", "kube-system")["metadata"]["labels"] == before


def test_replacement_needs_leave_and_break_glass_stops_it(graft, cluster, ns):
    def applied(image, code=0, **lifecycle):
        result = graft.apply([kube("j", job("j", ns, image), **lifecycle)], code=code)
        return result, uid(cluster, "job", "j", ns)

    _, first = applied("a:1")
    refused, same = applied("a:2", code=1)
    assert "spec.template" in refused.err and same == first
    replaced, second = applied("a:2", replace="whenNeeded")
    renewed, third = applied("a:2", replace="always")
    assert replaced.actions == renewed.actions == {"j": "replace"} and len({first, second, third}) == 3
    cluster.kubectl("annotate", "job", "j", "-n", ns, "graft.dev/delete=abandon")
    assert applied("a:2", replace="always")[1] == third
    assert graft.destroy().actions == {"j": "abandon"}


def test_initial_fields_are_set_once(graft, cluster, ns):
    def source(image):
        return [kube("web", deployment("web", ns, image, replicas=2), initial=["spec.replicas"])]

    graft.apply(source("a:1"))
    graft.apply(source("a:2"))
    assert cluster.get("deploy", "web", ns)["spec"]["replicas"] == 2
    cluster.kubectl("scale", "deploy/web", "--replicas=7", "-n", ns)
    graft.apply(source("a:3"))
    assert cluster.get("deploy", "web", ns)["spec"]["replicas"] == 7


def test_two_resources_share_an_object_until_their_fields_overlap(graft, cluster, ns):
    first, second = kube("first", config_map("c", ns, a="1")), kube("second", config_map("c", ns, b="2"))
    assert "both declare data.a" in graft.apply([first, kube("second", config_map("c", ns, a="2"))], code=1).err
    assert data_of(cluster, ns, "c") is None
    graft.apply([first, second])
    assert data_of(cluster, ns, "c") == {"a": "1", "b": "2"}
    assert graft.apply([second]).actions["first"] == "release"
    assert data_of(cluster, ns, "c") == {"b": "2"}
    assert graft.destroy().actions == {"second": "delete"}


def test_an_entry_moves_from_one_resource_to_another(graft, cluster, ns):
    graft.apply([kube("first", config_map("c", ns, a="1", moving="x")), kube("second", config_map("c", ns, b="2"))])
    graft.apply([kube("second", config_map("c", ns, b="2", moving="x")), kube("first", config_map("c", ns, a="1"))])
    assert data_of(cluster, ns, "c") == {"a": "1", "b": "2", "moving": "x"}


def test_two_stacks_share_an_object_and_neither_deletes_it(graft, cluster, ns):
    graft.name = "creator"
    graft.apply([kube("c", config_map("c", ns, k="1"))])
    graft.name = "guest"
    assert "stack creator" in graft.apply([kube("c", config_map("c", ns, k="2"))], code=1).err
    graft.apply([kube("c", config_map("c", ns, own="2"))])
    graft.name = "creator"
    assert "guest" in graft.destroy().rows["c"]["reason"]
    assert data_of(cluster, ns, "c") == {"own": "2"}


def test_a_namespace_is_kept_while_it_holds_foreign_objects(graft, cluster, ns):
    new = f"{ns}-new"
    graft.apply([kube("ns", manifest("Namespace", new)), kube("ours", config_map("ours", new))])
    seed(cluster, config_map("precious", new))
    error = graft.destroy(code=1).rows["ns"]["error"]
    assert "precious" in error and "ours" not in error and uid(cluster, "ns", new)
    graft.apply([kube("ns", manifest("Namespace", new), cascade=True)])
    graft.destroy()
    assert not uid(cluster, "ns", new)


def test_a_deletion_waits_for_finalizers_and_says_so(graft, cluster, ns):
    graft.apply([kube("c", config_map("c", ns))])
    path, patch = f"/api/v1/namespaces/{ns}/configmaps/c", "application/merge-patch+json"
    cluster.request("PATCH", path, {"metadata": {"finalizers": ["example.com/hold"]}}, patch)
    assert "example.com/hold" in graft.destroy("--timeout", "2s", code=1).err
    cluster.request("PATCH", path, {"metadata": {"finalizers": None}}, patch)
    graft.destroy()
    assert "has no ledger" in graft.run("status", "--stack", graft.name, code=1).err


def test_secrets_flow_only_into_secrets_and_are_never_shown_or_stored(graft, cluster, ns):
    canary = "canary-5d1e-value"
    secret = kube("s", manifest("Secret", "s", ns, stringData={"password": canary}))
    derived = '${"postgres://app:" + string(base64.decode(s.data.password))}'
    url = kube("url", manifest("Secret", "url", ns, stringData={"url": derived}))
    seen = graft.run("apply", *graft.input([secret, url]), "--yes").text
    assert base64.b64decode(cluster.get("secret", "url", ns)["data"]["url"]).decode() == f"postgres://app:{canary}"
    seen += graft.apply([secret, url, kube("leak", config_map("leak", ns, k=derived))], code=1).text
    assert data_of(cluster, ns, "leak") is None
    seen += gzip.decompress((graft.folder / ".graft" / graft.name / "head").read_bytes().partition(b"\n")[2]).decode()

    seen += graft.apply(graft.stack(secret, url, outputs={"url": derived})).text
    for form in ("text", "json", "tfvars"):
        seen += graft.run("output", "--stack", graft.name, "-o", form).text
    assert canary not in seen and base64.b64encode(canary.encode()).decode() not in seen
    assert canary in graft.run("output", "--stack", graft.name, "--show-secrets").out


@pytest.mark.parametrize(
    "data",
    [
        {"${string(base64.decode(s.data.token))}": "admin"},
        {"${s.data.token}": "admin"},
        "${{string(base64.decode(s.data.token)): 'admin'}}",
        "${json.unmarshal(string(base64.decode(s.data.document)))}",
    ],
)
@pytest.mark.parametrize(("kind", "field"), [("Secret", "stringData"), ("Secret", "data"), ("ConfigMap", "data")])
def test_a_secret_is_not_shown_as_a_key(graft, cluster, ns, kind, field, data):
    canary = "canary-key-1"
    seed(cluster, manifest("Secret", "s", ns, stringData={"token": canary, "document": json.dumps({canary: "dg=="})}))
    stack = [
        kube("s", manifest("Secret", "s", ns), role="watcher"),
        kube("c", manifest(kind, "c", ns, **{field: data})),
    ]
    seen = graft.run("plan", *graft.input(stack), code=None).text + graft.apply(stack, code=None).text
    seen += graft.run("status", "--stack", graft.name, code=None).text + graft.destroy(code=None).text
    assert canary not in seen and base64.b64encode(canary.encode()).decode() not in seen


def test_a_server_error_is_scrubbed(graft, kube_proxy, ns):
    def echo(call):
        status = {"kind": "Status", "reason": "Forbidden", "message": f"a webhook refuses {call.body.decode()}"}
        return (403, json.dumps(status).encode()) if call.is_write else None

    kube_proxy.before = echo
    text = graft.apply([manifest("Secret", "s", ns, stringData={"k": "canary-77aa"})], code=1).text
    assert "a webhook refuses" in text and base64.b64encode(b"canary-77aa").decode() not in text


def test_a_target_may_be_an_expression_and_is_checked_against_the_ledger(graft, cluster, other_cluster, ns):
    where = kube("where", config_map("where", ns, kubeconfig=str(other_cluster.kubeconfig)))
    there = {**kube("there", config_map(ns, "default", k="v")), "target": "edge"}
    graft.apply(graft.stack(where, there, targets={"edge": {"kubernetes": {"kubeconfig": "${where.data.kubeconfig}"}}}))
    assert data_of(other_cluster, "default", ns) == {"k": "v"}

    graft.env["KUBECONFIG"] = str(other_cluster.kubeconfig)
    assert "graft forget" in graft.apply([kube("new", config_map("new", "default"))], code=1).err
    assert data_of(other_cluster, "default", "new") is None
    graft.run("forget", "--stack", graft.name, "where", "--yes")
    assert graft.destroy().actions == {"there": "delete"}
    assert data_of(cluster, ns, "where") is not None
