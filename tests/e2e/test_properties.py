"""Seeded random declarations against a real API server, on objects that another tool shares."""

import random

import pytest
from harness import manifest, seed

SEEDS = range(4)
NAMES = ["a", "b", "c", "d", "e", "f"]
FOREIGN = {"foreign": "theirs"}


def some_entries(rng):
    return {key: rng.choice(["", "1", "2"]) for key in ("x", "y", "example.com_z") if rng.random() < 0.6}


def some_objects(rng, share, extra):
    def entries():
        return some_entries(rng) | extra

    names = [name for name in NAMES if rng.random() < share] or NAMES[:1]
    return [{"name": name, "labels": entries(), "annotations": entries(), "data": entries()} for name in names]


def manifests(objects, ns):
    return [manifest("ConfigMap", namespace=ns, **each) for each in objects]


def snapshot(cluster, ns):
    items = cluster.request("GET", f"/api/v1/namespaces/{ns}/configmaps")["items"]
    return {
        item["metadata"]["name"]: [
            item["metadata"].get("labels", {}),
            item["metadata"].get("annotations", {}),
            item.get("data", {}),
        ]
        for item in items
    }


@pytest.mark.parametrize("number", SEEDS)
def test_apply_settles_spares_foreign_entries_and_destroy_gives_all_back(graft, cluster, ns, number):
    rng = random.Random(number)
    seed(cluster, *manifests(some_objects(rng, 0.6, FOREIGN), ns))
    before = snapshot(cluster, ns)
    for _ in range(4):
        source = manifests(some_objects(rng, 0.7, {}), ns)
        graft.apply(source)
        writes = len(cluster.writes())
        assert set(graft.apply(source).actions.values()) == {"none"}
        assert len(cluster.writes()) == writes
        now = snapshot(cluster, ns)
        assert all(entries["foreign"] == "theirs" for name in before for entries in now[name])
    graft.destroy()
    assert snapshot(cluster, ns) == before


@pytest.mark.parametrize("number", SEEDS)
def test_a_then_b_ends_as_b_alone_does(graft, cluster, ns, number):
    rng = random.Random(100 + number)
    theirs, first, second = some_objects(rng, 0.6, FOREIGN), some_objects(rng, 0.7, {}), some_objects(rng, 0.7, {})
    alone = f"{ns}-alone"
    seed(cluster, manifest("Namespace", alone), *manifests(theirs, ns), *manifests(theirs, alone))
    graft.apply(manifests(first, ns))
    graft.apply(manifests(second, ns))
    graft.name = alone
    graft.apply(manifests(second, alone))
    assert snapshot(cluster, ns) == snapshot(cluster, alone)
