"""The ledger in a cluster's Secrets."""

import base64
import itertools
import random
import signal

import pytest
from harness import config_map, kill_group, kube, manifest, seed

from sandbox import eventually


@pytest.fixture
def flags(ns):
    return ["--ledger", f"cluster/{ns}-ledger", "-n", ns]


def secrets(cluster, ns):
    """Those of the stacks, without the index that they share."""
    found = cluster.request("GET", f"/api/v1/namespaces/{ns}-ledger/secrets")["items"]
    return [one for one in found if not one["metadata"]["annotations"]["graft.dev/stack"].startswith(".holds/")]


def leases(cluster, ns):
    return cluster.request("GET", f"/apis/coordination.k8s.io/v1/namespaces/{ns}-ledger/leases")["items"]


def start_waiting(graft, cluster, ns, flags):
    """An apply that has written once, and holds the ledger until the ConfigMap `awaited` exists."""
    source = [
        kube("first", config_map("first", ns, k="v")),
        kube("awaited", config_map("awaited", ns), create="never"),
        {**kube("late", config_map("late", ns, k="v")), "dependsOn": ["awaited"]},
    ]
    process = graft.start("apply", *graft.input(source), "--yes", "--timeout", "90s", *flags)
    eventually(lambda: cluster.request("GET", f"/api/v1/namespaces/{ns}/configmaps/first"), "the first write")
    return process


def test_only_a_change_writes_and_nothing_is_left(graft, cluster, ns, flags):
    source = [config_map("c", ns, k="v")]
    graft.plan(source, *flags)
    assert not cluster.request("GET", f"/api/v1/namespaces/{ns}-ledger")
    graft.apply(source, *flags)
    assert len(secrets(cluster, ns)) == 1
    before = len(cluster.writes())
    graft.apply(source, *flags)
    assert len(cluster.writes()) == before
    graft.destroy(*flags)
    assert secrets(cluster, ns) == leases(cluster, ns) == []


def test_a_ledger_larger_than_a_secret(graft, cluster, ns, flags):
    noise = random.Random(1)
    theirs = {f"c{index}": base64.b64encode(noise.randbytes(600_000)).decode() for index in range(2)}
    seed(cluster, *(config_map(name, ns, k=value) for name, value in theirs.items()))
    graft.apply([config_map(name, ns, k="ours") for name in theirs], *flags)
    assert len(secrets(cluster, ns)) > 2
    graft.destroy(*flags)
    assert {name: cluster.get("cm", name, ns)["data"]["k"] for name in theirs} == theirs
    assert secrets(cluster, ns) == []


def test_a_damaged_secret_deletes_nothing(graft, cluster, ns, flags):
    graft.apply([config_map("c", ns, k="v")], *flags)
    (head,) = secrets(cluster, ns)
    cluster.request("PUT", f"/api/v1/namespaces/{ns}-ledger/secrets/{head['metadata']['name']}", head | {"data": {}})
    assert "the ledger in Secret" in graft.destroy(*flags, code=1).err
    assert cluster.get("cm", "c", ns)


def test_lost_replies_to_the_ledger_are_outlasted(graft, ns, flags, kube_proxy):
    count = itertools.count()

    def lose_every_other(call):
        if call.is_write and f"/{ns}-ledger/" in call.path and next(count) % 2 == 0:
            raise ConnectionError

    kube_proxy.after = lose_every_other
    graft.apply([config_map(f"c{index}", ns, k="v") for index in range(60)], *flags)
    assert list(graft.destroy(*flags).actions.values()) == ["delete"] * 60


def test_a_second_writer_waits_and_a_killed_one_is_not_waited_for(graft, cluster, ns, flags):
    process = start_waiting(graft, cluster, ns, flags)
    assert f"process {process.pid}" in graft.destroy(*flags, "--timeout", "1s", code=1).err
    kill_group(process)
    assert graft.destroy(*flags, "--timeout", "5s").actions == {"first": "delete"}


def test_a_paused_writer_loses_the_ledger_and_is_fenced(graft, cluster, ns, flags):
    process = start_waiting(graft, cluster, ns, flags)
    try:
        process.send_signal(signal.SIGSTOP)
        graft.apply([kube("first", config_map("first", ns, k="v"))], *flags, "--timeout", "60s")
        seed(cluster, config_map("awaited", ns))
        process.send_signal(signal.SIGCONT)
        assert process.wait(60) == 1
    finally:
        kill_group(process)
    assert "another writer has taken over" in (graft.folder / "background.log").read_text()
    assert not cluster.get("cm", "late", ns)


def test_a_stack_keeps_its_fields_when_it_moves_to_the_cluster_ledger(graft, cluster, ns, flags):
    graft.apply([config_map("c", ns, k="1")])
    graft.apply([config_map("c", ns, k="2")], *flags)
    (entry,) = cluster.get("cm", "c", ns)["metadata"]["managedFields"]
    assert entry["manager"].startswith(f"graft:{ns}/{graft.name}:")


def test_the_ledger_of_a_running_stack_object_is_not_written(graft, cluster, ns, flags):
    if not cluster.get("crd", "stacks.graft.dev"):
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        version = {"name": "v1alpha1", "served": True, "storage": True, "schema": schema}
        spec = {
            "group": "graft.dev",
            "scope": "Namespaced",
            "names": {"kind": "Stack", "plural": "stacks"},
            "versions": [version],
        }
        seed(
            cluster, manifest("CustomResourceDefinition", "stacks.graft.dev", api="apiextensions.k8s.io/v1", spec=spec)
        )
        cluster.kubectl("wait", "--for=condition=Established", "crd/stacks.graft.dev")
    stack = graft.stack(kube("c", config_map("c", ns)))
    stacks = f"/apis/graft.dev/v1alpha1/namespaces/{ns}/stacks"
    cluster.request("POST", stacks, stack)
    graft.plan(stack, *flags)
    assert "spec.suspend" in graft.apply(stack, *flags, code=1).err
    cluster.request("PATCH", f"{stacks}/{graft.name}", {"spec": {"suspend": True}}, "application/merge-patch+json")
    graft.apply(stack, *flags)
    cluster.request("DELETE", f"{stacks}/{graft.name}")


def test_the_limit_is_lower_than_with_files(graft, ns, flags):
    text = "".join(
        f"---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c{index}}}}}\n" for index in range(20_001)
    )
    assert "20,000 resources" in graft.plan(text, *flags, code=1).err
