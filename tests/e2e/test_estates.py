"""One declaration fits an empty, a half-lost and a complete estate, across a cloud and a cluster."""

import shutil

import pytest
from harness import DENIED, cloud, config_map, kube, make_subnet, make_vpc, network, subnets, tags, vpcs

EKSCTL = {"kubernetes.io/cluster/prod": "shared", "aws:cloudformation:stack-name": "eksctl", "empty": ""}


@pytest.mark.parametrize("existing", [0, 2, 3], ids=["empty", "half", "complete"])
def test_what_exists_is_adopted_and_survives_destroy(graft, aws, ec2, cluster, ns, existing):
    vpc = make_vpc(ec2, Name="prod", **EKSCTL) if existing else None
    theirs = [make_subnet(ec2, vpc, index, **EKSCTL) for index in range(existing - 1)]
    source = graft.stack(*network(), kube("net", config_map("net", ns, vpc="${vpc.id}")), outputs={"vpc": "${vpc.id}"})
    expected = ["adopt"] * existing + ["create"] * (4 - existing)

    assert list(graft.plan(source, "--detailed-exitcode", code=2).actions.values()) == expected
    assert aws.writes() == [] and not (graft.folder / ".graft").exists()

    result = graft.apply(source)
    assert list(result.actions.values()) == expected
    assert len(aws.writes()) == 3 - existing
    assert result.json["outputs"] == cluster.get("cm", "net", ns)["data"] == {"vpc": vpcs(ec2)[0]["VpcId"]}

    head = graft.folder / ".graft" / graft.name / "head"
    before = len(aws.writes()), len(cluster.writes()), head.stat().st_mtime_ns
    assert set(graft.apply(source).actions.values()) == {"none"}
    assert (len(aws.writes()), len(cluster.writes()), head.stat().st_mtime_ns) == before

    graft.destroy()
    assert [(subnet["SubnetId"], tags(subnet)) for subnet in subnets(ec2)] == [(id, EKSCTL) for id in theirs]
    assert [tags(each) for each in vpcs(ec2)] == ([{"Name": "prod", **EKSCTL}] if existing else [])
    assert not head.exists()


def test_a_lost_ledger_makes_no_duplicate_and_deletes_nothing(graft, aws):
    graft.apply(network())
    shutil.rmtree(graft.folder / ".graft")
    before = aws.writes()
    assert set(graft.apply(network()).actions.values()) == {"adopt"}
    assert set(graft.destroy().actions.values()) == {"release"}
    assert aws.writes() == before


def test_a_lost_part_is_made_again(graft, ec2):
    graft.apply(network())
    ec2.delete_subnet(SubnetId=subnets(ec2)[0]["SubnetId"])
    assert graft.apply(network()).actions == {"vpc": "none", "a": "create", "b": "none"}


def test_a_renamed_cloud_resource_keeps_its_origin(graft, aws, ec2):
    graft.apply(network()[:1])
    assert graft.apply([{**network()[0], "id": "main"}]).actions == {"main": "none"}
    assert graft.destroy().actions == {"main": "delete"}
    assert aws.writes() == ["CreateVpc", "DeleteVpc"]


def test_a_new_key_releases_an_adopted_object_and_will_not_replace_a_created_one(graft, ec2):
    make_subnet(ec2, make_vpc(ec2, Name="prod"), 0)

    def moved_to(cidr):
        return [network()[0], cloud("a", "aws_subnet", vpc_id="${vpc.id}", cidr_block=cidr)]

    graft.apply(moved_to("10.0.0.0/24"))
    assert sorted(graft.apply(moved_to("10.0.5.0/24")).actions.values()) == ["create", "none", "release"]
    assert "cidr_block" in graft.apply(moved_to("10.0.6.0/24"), code=1).err
    assert [subnet["CidrBlock"] for subnet in subnets(ec2)] == ["10.0.0.0/24", "10.0.5.0/24"]


def test_two_resources_with_one_key_make_one_object(graft, ec2):
    twin = {**network()[1], "id": "twin"}
    assert "both lead to" in graft.apply([*network()[:2], twin], code=1).err
    assert len(subnets(ec2)) == 1


def test_a_failure_stops_its_dependants_and_all_pruning(graft, aws, ec2, cluster, ns):
    graft.apply([network()[0], kube("old", config_map("old", ns))])
    aws.before = lambda call: DENIED if call.action == "CreateSubnet" else None
    source = [*network()[:2], kube("after", config_map("after", ns, k="${a.id}")), kube("free", config_map("free", ns))]
    rows = graft.apply(source, code=1).rows
    assert "CreateSubnet" in rows["a"]["error"] and "depends on a" in rows["after"]["error"]
    assert cluster.get("cm", "free", ns) and cluster.get("cm", "old", ns) and not cluster.get("cm", "after", ns)

    # The refused create leaves no claim on a subnet that someone else then makes.
    make_subnet(ec2, vpcs(ec2)[0]["VpcId"], 0)
    assert graft.apply(source).actions == {
        "vpc": "none",
        "a": "adopt",
        "after": "create",
        "free": "none",
        "old": "delete",
    }


def test_break_glass_works_as_a_cloud_tag(graft, aws, ec2):
    graft.apply(network()[:1])
    keys = {"graft.dev/delete": "abandon", "graft.dev/update": "never"}
    ec2.create_tags(Resources=[vpcs(ec2)[0]["VpcId"]], Tags=[{"Key": k, "Value": v} for k, v in keys.items()])
    retagged = cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": "prod", "team": "net"})
    assert [change["path"] for change in graft.apply([retagged]).rows["vpc"]["changes"]] == ["tags.team"]
    assert graft.destroy().actions == {"vpc": "abandon"}
    assert aws.writes() == ["CreateVpc"]
