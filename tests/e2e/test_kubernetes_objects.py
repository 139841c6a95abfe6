"""Reading, creating, waiting for and deleting Kubernetes objects, also when others act at the same time."""

import itertools
import json
import re
import time

import pytest
from harness import config_map, deployment, kill_group, kube, manifest, seed, uid

APPLY = "application/apply-patch+yaml"
MERGE = "application/merge-patch+json"


def maps(ns, name=""):
    return f"/api/v1/namespaces/{ns}/configmaps/{name}".rstrip("/")


def crd(group, *versions, **fields):
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}}
    served = [{"name": name, "served": True, "storage": name == versions[0], "schema": schema} for name in versions]
    spec = {"group": group, "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}, "versions": served}
    return manifest("CustomResourceDefinition", f"widgets.{group}", api="apiextensions.k8s.io/v1", spec=spec)


def widget(name, ns, version="v1", **spec):
    return manifest("Widget", name, ns, api=f"{ns}.example.com/{version}", spec=spec)


def once_before_a_write(proxy, act):
    writes = itertools.count()

    def before(call):
        if call.is_write and next(writes) == 0:
            act()

    proxy.before = before


def test_an_apply_with_resource_version_1_only_creates(cluster, ns):
    """graft's creates rest on this, which Kubernetes does not document."""
    body = config_map("c", ns, k="v")
    body["metadata"]["resourceVersion"] = "1"
    arguments = ("PATCH", maps(ns, "c") + "?fieldManager=pin&force=true", body, APPLY)
    assert cluster.request(*arguments)["data"] == {"k": "v"}
    with pytest.raises(OSError, match="409"):
        cluster.request(*arguments)


@pytest.mark.parametrize("place", ["spec", "metadata"])
def test_an_apply_without_validation_still_refuses_unknown_fields(graft, cluster, ns, place):
    """graft's applies rest on this."""
    graft.apply([crd(f"{ns}.example.com", "v1", size={"type": "integer"})])
    for path, body in [
        (f"/apis/{ns}.example.com/v1/namespaces/{ns}/widgets/w", widget("w", ns)),
        (f"/apis/apps/v1/namespaces/{ns}/deployments/d", deployment("d", ns)),
    ]:
        body[place]["stray"] = 1
        with pytest.raises(OSError, match="500"):
            cluster.request("PATCH", f"{path}?fieldManager=pin&fieldValidation=Ignore", body, APPLY)


def test_reads_are_in_bulk_only_where_that_pays(graft, cluster, ns):
    def reads(source):
        before = len(cluster.calls())
        graft.plan(source, "--detailed-exitcode")
        calls = cluster.calls()[before:]
        return sorted(call["verb"] for call in calls if call.get("objectRef", {}).get("resource") == "configmaps")

    source = [config_map(f"c{index:03}", ns, k="v") for index in range(600)]
    graft.apply(source)
    assert reads(source) == ["list"] * 2
    graft.name += "-few"
    assert reads(source[-5:]) == ["get"] * 5
    assert reads(source[-10:]) == ["get"] * 10 + ["list"]

    cluster.request("DELETE", maps(ns, "c599"))
    assert list(graft.plan(source).actions.values()) == ["adopt"] * 599 + ["create"]


@pytest.mark.parametrize(("size", "later_limit"), [(10, "432"), (20_000, "108")], ids=["small", "large"])
def test_pages_grow_only_for_small_objects(graft, cluster, ns, kube_proxy, size, later_limit):
    for index in range(110):
        cluster.request("POST", maps(ns), config_map(f"c{index:03}", ns, k="x" * size))
    assert set(graft.plan([config_map(f"c{index}", ns) for index in range(101, 110)]).actions.values()) == {"adopt"}
    lists = [call.path for call in kube_proxy.calls if call.path.startswith(maps(ns) + "?")]
    assert [re.search(r"limit=(\d+)", path)[1] for path in lists] == ["108", later_limit]


def test_a_list_that_breaks_off_proves_nothing_absent(graft, cluster, ns, kube_proxy):
    for index in range(130):
        cluster.request("POST", maps(ns), config_map(f"c{index:03}", ns))
    kube_proxy.before = lambda call: (
        (410, b'{"kind": "Status", "message": "expired"}') if "continue=" in call.path else None
    )
    assert set(graft.plan([config_map(f"c{index}", ns) for index in range(120, 130)]).actions.values()) == {"adopt"}
    assert any("continue=" in call.path for call in kube_proxy.calls)


def test_a_404_that_is_not_about_the_object_is_not_absence(graft, ns, kube_proxy):
    graft.apply([kube("c", config_map("c", ns))])
    kube_proxy.before = lambda call: (404, b"no route") if "/configmaps" in call.path else None
    graft.destroy(code=1)
    kube_proxy.reset()
    assert graft.destroy().actions == {"c": "delete"}


def test_the_schema_is_fetched_once(graft, ns, kube_proxy):
    graft.plan([config_map("c", ns)])
    kube_proxy.reset()
    graft.plan([config_map("c", ns)])
    assert [call.path for call in kube_proxy.calls] == [
        "/api/v1/namespaces/kube-system",
        "/api/v1",
        "/openapi/v3",
        maps(ns, "c"),
    ]


def test_retry_after_is_obeyed(graft, cluster, ns, kube_proxy):
    times = []

    def throttle(call):
        if call.is_write:
            times.append(time.monotonic())
        return (429, b"slow down", {"Retry-After": "1"}) if call.is_write and len(times) == 1 else None

    kube_proxy.before = throttle
    graft.apply([config_map("c", ns)])
    assert times[1] - times[0] >= 1
    assert cluster.request("GET", maps(ns, "c"))


@pytest.mark.parametrize("data", [{}, {"k": "v"}], ids=["bare", "with-fields"])
@pytest.mark.parametrize("fault", ["lost-reply", "kill"])
def test_a_create_whose_end_is_not_heard_is_still_ours(graft, ns, kube_proxy, data, fault):
    source = [kube("c", config_map("c", ns, **data))]

    def interrupt(call):
        if call.is_write:
            if fault == "kill":
                kill_group(process)
            raise ConnectionError

    kube_proxy.after = interrupt
    process = graft.start("apply", *graft.input(source), "--yes")
    process.wait(60)
    graft.apply(source)
    assert kube_proxy.writes() == ["PATCH"]
    kube_proxy.reset()
    assert graft.destroy().actions == {"c": "delete"}


@pytest.mark.parametrize("data", [{}, {"k": "v"}], ids=["bare", "with-fields"])
def test_an_object_that_appears_before_the_create_is_adopted(graft, cluster, ns, kube_proxy, data):
    once_before_a_write(kube_proxy, lambda: seed(cluster, config_map("c", ns)))
    graft.apply([kube("c", config_map("c", ns, **data))])
    assert graft.destroy().actions == {"c": "release"}
    assert "data" not in cluster.request("GET", maps(ns, "c"))


def test_an_unrelated_change_does_not_stop_an_update(graft, cluster, ns, kube_proxy):
    graft.apply([config_map("c", ns, k="1")])
    once_before_a_write(kube_proxy, lambda: seed(cluster, config_map("c", ns, other="x")))
    graft.apply([config_map("c", ns, k="2")])
    assert cluster.request("GET", maps(ns, "c"))["data"] == {"k": "2", "other": "x"}


def test_a_value_set_just_before_the_write_is_not_lost(graft, cluster, ns, kube_proxy):
    seed(cluster, config_map("c", ns, k="old"))
    once_before_a_write(kube_proxy, lambda: seed(cluster, config_map("c", ns, k="newer")))
    graft.apply([config_map("c", ns, k="ours")], code=None)
    graft.destroy()
    assert cluster.request("GET", maps(ns, "c"))["data"] == {"k": "newer"}


def test_an_update_does_not_bring_a_deleted_object_back(graft, cluster, ns, kube_proxy):
    seed(cluster, config_map("c", ns, k="old"))
    once_before_a_write(kube_proxy, lambda: cluster.request("DELETE", maps(ns, "c")))
    graft.apply([kube("c", config_map("c", ns, k="ours"), role="contributor")], "--timeout", "2s", code=1)
    assert cluster.request("GET", maps(ns, "c")) is None


@pytest.mark.parametrize("rescue", ["re-created", "annotated"])
def test_a_delete_spares_what_changed_hands_at_the_last_moment(graft, cluster, ns, kube_proxy, rescue):
    def act():
        if rescue == "re-created":
            cluster.request("DELETE", maps(ns, "c"))
        seed(
            cluster,
            manifest(
                "ConfigMap", "c", ns, annotations={"graft.dev/delete": "abandon"} if rescue == "annotated" else {}
            ),
        )

    graft.apply([config_map("c", ns, k="v")])
    once_before_a_write(kube_proxy, act)
    graft.destroy()
    assert cluster.request("GET", maps(ns, "c"))


def test_a_deletion_waits_for_finalizers_and_names_them(graft, cluster, ns):
    graft.apply([config_map("c", ns)])
    cluster.request("PATCH", maps(ns, "c"), {"metadata": {"finalizers": ["example.com/hold"]}}, MERGE)
    assert "example.com/hold" in graft.destroy("--timeout", "2s", code=1).text
    cluster.request("PATCH", maps(ns, "c"), {"metadata": {"finalizers": None}}, MERGE)
    graft.destroy()
    assert cluster.request("GET", maps(ns, "c")) is None


def test_wait_follows_the_rollout(graft, cluster, ns):
    source = [deployment("web", ns)]
    graft.apply(source)
    assert "0 of 1 pods are created" in graft.apply(source, "--wait", "--timeout", "1s", code=1).text
    conditions = [
        {"type": "Available", "status": "True"},
        {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"},
    ]
    status = dict.fromkeys(
        ["observedGeneration", "replicas", "updatedReplicas", "readyReplicas", "availableReplicas"], 1
    )
    path = f"/apis/apps/v1/namespaces/{ns}/deployments/web/status"
    cluster.request("PATCH", path, {"status": {**status, "conditions": conditions}}, MERGE)
    graft.apply(source, "--wait", "--timeout", "30s")


def test_a_crd_types_its_objects_before_it_exists_and_as_it_changes(graft, cluster, ns):
    group, text = f"{ns}.example.com", {"type": "string"}
    assert "spec.relase" in graft.apply([crd(group, "v1", release=text), widget("w", ns, relase=1)], code=1).err
    assert not cluster.get("crd", f"widgets.{group}")
    graft.apply([crd(group, "v1", release=text), widget("w", ns, release=1)])
    first = uid(cluster, f"widgets.{group}", "w", ns)
    graft.apply([crd(group, "v1", "v2", release=text, size=text), widget("w", ns, "v2", release=1, size=2)])
    live = cluster.get(f"widgets.v2.{group}", "w", ns)
    assert (live["metadata"]["uid"], live["spec"]) == (first, {"release": "1", "size": "2"})
    assert set(graft.destroy().actions.values()) == {"delete"}


def test_a_crd_with_foreign_objects_needs_cascade(graft, cluster, ns):
    definition = crd(f"{ns}.example.com", "v1", size={"type": "integer"})
    graft.apply([kube("crd", definition)])
    seed(cluster, widget("precious", ns))
    assert f"Widget {ns}/precious" in graft.destroy(code=1).text
    graft.apply([kube("crd", definition, cascade=True)])
    assert graft.destroy().actions == {"crd": "delete"}


def test_a_namespace_goes_with_what_its_deleted_objects_own(graft, cluster, stack_name, kube_proxy):
    ns = stack_name
    graft.apply([manifest("Namespace", ns), config_map("ours", ns, k="v")])
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "ours", "uid": uid(cluster, "cm", "ours", ns)}
    child = config_map("child", ns)
    child["metadata"]["ownerReferences"] = [owner]
    seed(cluster, child, config_map("kube-root-ca.crt", ns))
    keep = [config_map(ns, "default")]

    forbidden = (403, json.dumps({"kind": "Status", "message": "secrets is forbidden"}).encode())
    kube_proxy.before = lambda call: forbidden if "/secrets" in call.path else None
    assert "cannot tell what Namespace" in graft.plan(keep, code=1).text
    kube_proxy.reset()
    assert sorted(graft.plan(keep).actions.values()) == ["create", "delete", "delete"]
