"""The catalog's Google types, through the real provider and a stub of Google's APIs."""

import copy
import json

import pytest
import yaml
from google_stub import BUCKETS, CLUSTERS, NETWORKS, PROJECT, SUBNETWORKS, ZONES, Google, error
from harness import Graft, cloud

import sandbox
from sandbox.environment import PLUGINS

THEIRS = {"owner": "other-tool", "tier": "old", "goog-terraform-provisioned": "true"}
LABELLED = {f"{BUCKETS}/logs-1": "labels", f"{ZONES}/main": "labels", f"{CLUSTERS}/control": "resourceLabels"}


@pytest.fixture
def google():
    stub = Google()
    yield stub
    stub.stop()


@pytest.fixture
def graft(tmp_path, home, google):
    return Graft(tmp_path, sandbox.base_env(home) | google.env(), "platform")


def platform(**labels):
    pods = {"range_name": "pods", "ip_cidr_range": "10.4.0.0/14"}
    subnet = {"network": "${net.id}", "ip_cidr_range": "10.0.0.0/20", "secondary_ip_range": [pods]}
    record = {"managed_zone": "${zone.name}", "type": "A", "ttl": 60, "rrdatas": ["192.0.2.1"]}
    cluster = {"location": "europe-west1", "network": "${net.self_link}", "initial_node_count": 1}
    cluster |= {"min_master_version": "1.31", "deletion_protection": False}
    pool = {"version": "1.31", "node_config": {"machine_type": "e2-small"}}
    return [
        cloud("net", "google_compute_network", name="prod", auto_create_subnetworks=False),
        cloud("subnet", "google_compute_subnetwork", name="nodes", **subnet),
        cloud("bucket", "google_storage_bucket", name="logs-1", location="eu", labels=labels),
        cloud("zone", "google_dns_managed_zone", name="main", dns_name="example.test.", labels=labels),
        cloud("record", "google_dns_record_set", name="www.example.test.", **record),
        cloud("gke", "google_container_cluster", name="control", resource_labels=labels, **cluster),
        cloud("pool", "google_container_node_pool", name="work", cluster="${gke.id}", **pool),
    ]


def seed(google):
    ranges = [
        {"rangeName": "gke-services", "ipCidrRange": "10.8.0.0/20"},
        {"rangeName": "pods", "ipCidrRange": "10.4.0.0/14"},
    ]
    google.add(NETWORKS, name="prod", autoCreateSubnetworks=False, mtu=1500, description="by another tool")
    google.add(SUBNETWORKS, name="nodes", network="prod", ipCidrRange="10.0.0.0/20", secondaryIpRanges=ranges)
    google.add(BUCKETS, name="logs-1", location="EU", labels=dict(THEIRS), versioning={"enabled": True})
    google.add(
        ZONES, name="main", dnsName="example.test.", description="theirs", visibility="public", labels=dict(THEIRS)
    )
    google.add(f"{ZONES}/main/rrsets", name="example.test.", type="NS", ttl=60, rrdatas=["ns.example.test."])
    google.add(f"{ZONES}/main/rrsets", name="www.example.test.", type="A", ttl=60, rrdatas=["192.0.2.1"])
    google.add(CLUSTERS, name="control", network="prod", resourceLabels=dict(THEIRS))
    google.add(f"{CLUSTERS}/control/nodePools", name="work", config={"machineType": "e2-small"})


def written(google):
    return [f"{call.method} {call.path.partition('?')[0]}" for call in google.calls if call.is_write]


def labels(google):
    return [google.objects[path][field] for path, field in LABELLED.items()]


def test_a_bucket_of_another_project_is_not_adopted(graft, google):
    google.add(BUCKETS, name="logs-1", location="EU")
    bucket = cloud("bucket", "google_storage_bucket", name="logs-1", location="eu")
    assert graft.plan([bucket]).actions == {"bucket": "adopt"}
    bucket["fields"]["project"] = "another-project"
    assert "not where it is declared" in graft.plan([bucket], code=1).text


def test_a_binding_keeps_the_members_of_others(graft, google):
    google.add(BUCKETS, name="logs-1", location="EU")
    role, ours, theirs = "roles/storage.objectViewer", "user:ann@example.test", "user:eve@example.test"
    policy = google.objects[f"{BUCKETS}/logs-1/iam"] = {"etag": "a", "bindings": [{"role": role, "members": [theirs]}]}
    graft.apply([cloud("viewers", "google_storage_bucket_iam_binding", bucket="logs-1", role=role, members=[ours])])
    assert [sorted(each["members"]) for each in policy["bindings"]] == [[ours, theirs]]
    graft.destroy()
    assert [each["members"] for each in policy["bindings"]] == [[theirs]]


def test_labels_are_merged_and_released(graft, google):
    seed(google)
    before = copy.deepcopy(google.objects)
    assert set(graft.apply(platform()).actions.values()) == {"adopt"} and written(google) == []

    graft.apply(platform(team="net", tier="new"))
    assert labels(google) == [THEIRS | {"team": "net", "tier": "new"}] * 3 and len(written(google)) == 3
    graft.plan(platform(team="net", tier="new"), "--detailed-exitcode")

    assert set(graft.destroy().actions.values()) == {"release"}
    assert labels(google) == [THEIRS] * 3
    for path, fields in before.items():
        changed = {name for name, value in fields.items() if google.objects[path][name] != value}
        assert changed <= {"id", "labelFingerprint"}  # the provider sends a zone's id back as a number


def test_an_empty_project_is_built_and_keeps_its_data_at_teardown(graft, google):
    assert set(graft.apply(platform(team="net")).actions.values()) == {"create"}
    assert labels(google) == [{"team": "net"}] * 3
    graft.plan(platform(team="net"), "--detailed-exitcode")
    graft.plan(platform(team="net"), "--detailed-exitcode", "--ledger", "lost")
    actions = graft.destroy().actions
    assert {id for id, action in actions.items() if action == "abandon"} == {"bucket", "gke", "net", "pool"}
    cluster = {f"{CLUSTERS}/control", f"{CLUSTERS}/control/nodePools/work", f"{NETWORKS}/prod"}
    assert google.objects.keys() == {f"{BUCKETS}/logs-1", *cluster}


def test_secondary_ranges_are_owned_one_by_one(graft, google):
    seed(google)
    mine = {"range_name": "extra", "ip_cidr_range": "10.12.0.0/20"}
    graft.apply([cloud("subnet", "google_compute_subnetwork", name="nodes", secondary_ip_range=[mine])])
    subnet = google.objects[f"{SUBNETWORKS}/nodes"]
    assert {each["rangeName"] for each in subnet["secondaryIpRanges"]} == {"gke-services", "pods", "extra"}
    graft.destroy()
    assert {each["rangeName"] for each in subnet["secondaryIpRanges"]} == {"gke-services", "pods"}


def test_a_denial_is_not_an_absence(graft, google):
    google.before = lambda _: error(403, "permission denied")
    named = json.dumps(platform()).replace("${net.id}", "prod").replace("${net.self_link}", "prod")
    source = json.loads(named.replace("${zone.name}", "main").replace("${gke.id}", CLUSTERS.partition("v1/")[2] + "/c"))
    rows = graft.apply(source, code=1).rows
    assert [id for id, row in rows.items() if "403" not in str(row["error"])] == [] and written(google) == []


def test_a_target_for_google_beta_uses_the_same_entries(graft, google, tmp_path):
    """The sandbox has no google-beta, so the google binary stands in under that name."""
    (binary,) = PLUGINS.glob("*/hashicorp/google/*/*/terraform-provider-*")
    link = tmp_path / "plugins" / str(binary.relative_to(PLUGINS)).replace("google", "google-beta")
    link.parent.mkdir(parents=True)
    link.symlink_to(binary)
    graft.env["GRAFT_PROVIDER_PATH"] = str(tmp_path / "plugins")
    seed(google)
    resources = [resource | {"target": "beta"} for resource in platform()]
    stack = graft.stack(*resources, targets={"beta": {"provider": "google-beta", "account": PROJECT}})
    assert set(graft.apply(stack).actions.values()) == {"adopt"} and written(google) == []


def test_a_stack_is_generated(graft, google):
    seed(google)
    # Listing buckets ignores the endpoint's setting, and the provider cannot list clusters.
    types = [resource["type"] for resource in platform() if resource["id"] in ("net", "subnet", "zone", "record")]
    text = graft.run("generate", "--stack", graft.name, "--type", *types).out
    made = {resource["id"]: resource["fields"] for resource in yaml.safe_load(text)["spec"]["resources"]}
    assert made["compute_subnetwork_nodes"]["network"] == "${compute_network_prod.self_link}"
    assert made["dns_record_set_www_example_test"]["managed_zone"] == "${dns_managed_zone_main.name}"
    assert made["dns_managed_zone_main"]["labels"] == {"owner": "other-tool", "tier": "old"}
    assert list(graft.apply(text).actions.values()) == ["adopt"] * 4 and written(google) == []


def test_a_cluster_comes_from_a_state(graft, google):
    seed(google)
    place = {"project": PROJECT, "location": "europe-west1"}
    attributes = {
        "google_container_cluster": {"name": "control", "resource_labels": {"tier": "old"}, **place},
        "google_container_node_pool": {"name": "work", "cluster": "control", **place},
    }
    resources = [{"type": type, "name": "main", "instances": [{"attributes": a}]} for type, a in attributes.items()]
    state = json.dumps({"version": 4, "resources": resources})
    text = graft.run("generate", "--stack", graft.name, "--from-state", "-", stdin=state).out
    cluster, pool = (resource["fields"] for resource in yaml.safe_load(text)["spec"]["resources"])
    assert (cluster["resource_labels"], pool["cluster"]) == ({"tier": "old"}, "${container_cluster_main.name}")
    assert list(graft.apply(text).actions.values()) == ["adopt"] * 2 and written(google) == []


def test_a_policy_keeps_the_bindings_of_others(graft, google):
    google.add(BUCKETS, name="logs-1", location="EU")
    viewer, ours, theirs = "roles/storage.objectViewer", "user:ann@example.test", "user:eve@example.test"
    before = [{"role": "roles/storage.admin", "members": [theirs]}, {"role": viewer, "members": [theirs]}]
    policy = google.objects[f"{BUCKETS}/logs-1/iam"] = {"etag": "a", "bindings": copy.deepcopy(before)}
    data = json.dumps({"bindings": [{"role": viewer, "members": [ours]}]})
    graft.apply([cloud("policy", "google_storage_bucket_iam_policy", bucket="logs-1", policy_data=data)])
    assert [sorted(each["members"]) for each in policy["bindings"]] == [[theirs], [ours, theirs]]
    graft.destroy()
    assert policy["bindings"] == before


def test_a_grant_is_found_by_its_member_and_its_condition(graft, google):
    condition = {"title": "soon", "expression": "true"}
    policy = {"bindings": [{"role": "roles/viewer", "members": ["user:ann@example.com"], "condition": condition}]}
    google.before = lambda call: (200, json.dumps(policy).encode()) if "/iam" in call.path else google.answer(call)
    grant = {"bucket": "logs-1", "role": "roles/viewer", "member": "user:ann@example.com"}
    source = [
        cloud("same", "google_storage_bucket_iam_member", condition=condition, **grant),
        cloud("always", "google_storage_bucket_iam_member", **grant),
        cloud("bob", "google_storage_bucket_iam_member", **grant | {"member": "user:bob@example.com"}),
    ]
    assert graft.plan(source).actions == {"same": "adopt", "always": "create", "bob": "create"}
