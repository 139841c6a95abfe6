"""Deleting a Stack so that its objects stay, and removing the controller. It runs with the installed rights alone."""

import json

import pytest
from controllers import STACKS
from harness import config_map, kube, manifest, uid

from sandbox import eventually


@pytest.fixture(scope="module")
def cluster(own_cluster):
    return own_cluster


@pytest.fixture
def installed(controllers, graft, cluster):
    controllers.install()
    config = json.loads(cluster.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": cluster.kubectl("create", "token", "graft", "-n", "graft-system").strip()}
    controllers.start("--kubeconfig", str(graft.write("installed.kubeconfig", json.dumps(config))))
    return controllers


def names(cluster, ns):
    listed = cluster.request("GET", f"/api/v1/namespaces/{ns}/configmaps")["items"]
    return {each["metadata"]["name"] for each in listed}


def test_the_rules_of_a_last_spec_that_never_ran_count_where_they_keep_more(installed, cluster, ns):
    def held(name, id=None, **lifecycle):
        return kube(id or name, config_map(name, ns), **lifecycle)

    rounds = {"forEach": [{"n": ["a"]}]}
    cluster.kubectl("create", "configmap", "adopted", "-n", ns)
    secret = manifest("Secret", "s", ns)
    installed.submit(
        held("plain"),
        held("kept"),
        held("misspelt"),
        held("widened", delete="abandon"),
        held("adopted", role="owner"),
        held("round-${n}", "rounds") | rounds,
        kube("old", secret),
        kube("space", manifest("Namespace", f"{ns}-made")),
    )
    installed.reaches()
    installed.submit(
        held("plain"),
        held("kept", role="donor") | {"dependsOn": ["missing"]},
        held("misspelt", delete="abandn"),
        held("widened", delete="always"),
        held("adopted"),
        held("round-${n}", "rounds", delete="abandon") | rounds,
        kube("renamed", secret, delete="abandon"),
        suspend=True,
    )
    installed.reaches("Suspended")
    installed.delete(wait=False)
    installed.patch({"spec": {"suspend": False}})
    eventually(lambda: installed.get() is None, "the Stack to go", 120)
    assert names(cluster, ns) == {"kept", "misspelt", "widened", "adopted", "round-a"}
    assert uid(cluster, "secret", "s", ns) and not uid(cluster, "namespace", f"{ns}-made")


@pytest.mark.parametrize("holding", [{}, {"suspend": True}])
def test_an_orphaning_delete_keeps_everything(installed, cluster, ns, holding):
    installed.submit(kube("c", config_map("c", ns), delete="always"))
    installed.reaches()
    installed.patch({"spec": holding})
    cluster.kubectl("delete", "stack", ns, "-n", ns, "--cascade=orphan", "--timeout=120s")
    assert names(cluster, ns) == {"c"}


@pytest.mark.parametrize("removed", ["the CRD", "everything"])
def test_removing_graft_abandons_every_stack_and_leaves_nothing_stuck(installed, graft, cluster, ns, removed):
    for name in ("running", "held"):
        installed.submit(kube("c", config_map(name, ns)), name=name)
        installed.reaches(name=name)
    installed.patch({"spec": {"suspend": True}}, name="held")
    installed.delete(wait=False, name="held")
    if removed == "the CRD":
        cluster.kubectl("delete", "crd", "stacks.graft.dev", "--timeout=120s")
    else:
        cluster.kubectl("delete", "-f", "-", "--timeout=180s", stdin=graft.run("install").out)
        eventually(lambda: not cluster.get("clusterrole", "graft-uninstall"), "the spare role to go", 120)
    assert not cluster.request("GET", f"{STACKS}/stacks") and names(cluster, ns) == {"running", "held"}
