"""The catalog's Azure types, through the real provider and a stub of Azure's APIs."""

import pytest
import yaml
from azure_stub import AKS, GROUPS, Azure, error
from harness import Graft, cloud

import sandbox

THEIRS = {"owner": "other-tool", "tier": "old"}
GROUP = f"{GROUPS}/Platform"
CLUSTER = f"{GROUP}/{AKS}/control"
POOL = f"{CLUSTER}/agentPools/work"


@pytest.fixture
def azure(tmp_path):
    stub = Azure(tmp_path)
    yield stub
    stub.stop()


@pytest.fixture
def graft(tmp_path, home, azure):
    return Graft(tmp_path, sandbox.base_env(home) | azure.env(), "platform")


def platform(**tags):
    size = {"vm_size": "Standard_D2s_v5", "node_count": 1}
    cluster = {"resource_group_name": "${group.name}", "location": "${group.location}", "dns_prefix": "control"}
    cluster |= {"kubernetes_version": "1.31", "identity": {"type": "SystemAssigned"}}
    cluster |= {"default_node_pool": {"name": "system", **size}}
    pool = {"kubernetes_cluster_id": "${aks.id}", **size}
    return [
        cloud("group", "azurerm_resource_group", name="platform", location="West Europe", tags=tags),
        cloud("aks", "azurerm_kubernetes_cluster", name="control", tags=tags, **cluster),
        cloud("pool", "azurerm_kubernetes_cluster_node_pool", name="work", tags=tags, **pool),
    ]


def seed(azure):
    pool = {"vmSize": "Standard_D2s_v5", "count": 1, "type": "VirtualMachineScaleSets", "osType": "Linux"}
    cluster = {
        "dnsPrefix": "control",
        "kubernetesVersion": "1.31.4",
        "enableRBAC": True,
        "supportPlan": "KubernetesOfficial",
    }
    cluster |= {"agentPoolProfiles": [{"name": "system", "mode": "System", **pool}]}
    cluster |= {"autoUpgradeProfile": {"upgradeChannel": "patch", "nodeOSUpgradeChannel": "SecurityPatch"}}
    placed = {
        "location": "westeurope",
        "identity": {"type": "SystemAssigned"},
        "sku": {"name": "Base", "tier": "Standard"},
    }
    azure.put(GROUP, location="westeurope", tags=dict(THEIRS))
    azure.put(CLUSTER, tags=dict(THEIRS), properties=cluster, **placed)
    azure.put(POOL, properties={"mode": "User", "tags": dict(THEIRS), **pool})


def tags(azure):
    return [azure.get(GROUP)["tags"], azure.get(CLUSTER)["tags"], azure.get(POOL)["properties"]["tags"]]


def test_tags_are_merged_and_released(graft, azure):
    seed(azure)
    assert set(graft.apply(platform()).actions.values()) == {"adopt"} and azure.writes() == []

    graft.apply(platform(team="net", tier="new"))
    assert tags(azure) == [THEIRS | {"team": "net", "tier": "new"}] * 3 and len(azure.writes()) == 3
    graft.plan(platform(team="net", tier="new"), "--detailed-exitcode")

    assert set(graft.destroy().actions.values()) == {"release"}
    cluster = azure.get(CLUSTER)
    assert tags(azure) == [THEIRS] * 3 and cluster["sku"]["tier"] == "Standard"
    assert cluster["properties"]["autoUpgradeProfile"]["nodeOSUpgradeChannel"] == "SecurityPatch"


def test_an_empty_subscription_is_built_and_keeps_its_data_at_teardown(graft, azure):
    assert set(graft.apply(platform(team="net")).actions.values()) == {"create"}
    assert tags(azure) == [{"team": "net"}] * 3
    graft.plan(platform(team="net"), "--detailed-exitcode", "--ledger", "lost")
    assert graft.destroy().actions == {"group": "abandon", "aks": "abandon", "pool": "abandon"}
    assert azure.get(CLUSTER) and azure.get(POOL)


def test_a_denial_is_not_an_absence(graft, azure):
    azure.before = lambda call: error(403, "AuthorizationFailed") if GROUPS in call.path else azure.answer(call)
    assert "AuthorizationFailed" in graft.apply(platform(), code=1).text and azure.writes() == []


def test_a_stack_is_generated(graft, azure):
    seed(azure)
    text = graft.run("generate", "--stack", graft.name, "--type", "azurerm_kubernetes_cluster", "--tag", "tier=old").out
    (cluster,) = yaml.safe_load(text)["spec"]["resources"]
    assert (cluster["fields"]["sku_tier"], cluster["fields"]["tags"]) == ("Standard", THEIRS)
    assert list(graft.apply(text).actions.values()) == ["adopt"] and azure.writes() == []


def test_a_type_outside_the_catalog_is_found_by_its_derived_id(graft, azure):
    identities = f"{GROUP}/providers/Microsoft.ManagedIdentity/userAssignedIdentities"
    azure.put(GROUP, location="westeurope")
    for id in (f"{identities}/old", f"{identities}/new".replace("Platform", "Other")):
        azure.put(id, location="westeurope", tags=THEIRS)
    fields = {"resource_group_name": "Platform", "location": "West Europe"}
    source = [cloud(name, "azurerm_user_assigned_identity", name=name, **fields) for name in ("old", "new")]
    assert graft.apply(source).actions == {"old": "adopt", "new": "create"}
    rows = graft.run("status", "--stack", graft.name, "-o", "json").rows
    assert {id: row["origin"] for id, row in rows.items()} == {"old": "adopted", "new": "created"}
    assert azure.get(f"{identities}/old")["tags"] == THEIRS and azure.get(f"{identities}/new")
