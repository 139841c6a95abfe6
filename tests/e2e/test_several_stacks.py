"""Stacks of one store share objects. The rules are stories of the engine; here are the real stores and backends."""

import dataclasses

import pytest
from harness import cloud, config_map, deployment, kube, make_vpc, network, tags, uid, vpcs


@pytest.fixture
def second(graft):
    folder = graft.folder / "second"
    folder.mkdir()
    return dataclasses.replace(graft, folder=folder, name=graft.name + "-b")


@pytest.fixture(params=["folder", "cluster", "s3"])
def store(request, graft, aws, ns):
    aws.client("s3").create_bucket(Bucket="ledgers")
    where = {"folder": str(graft.folder / "ledgers"), "cluster": f"cluster/{ns}", "s3": "s3://ledgers/team"}
    return ["--ledger", where[request.param]]


def test_the_last_holder_deletes_and_gives_back(graft, second, cluster, ns, store):
    cluster.request("POST", f"/api/v1/namespaces/{ns}/configmaps", config_map("theirs", ns, k="original"))
    both = [config_map("theirs", ns, k="ours"), deployment("web", ns)]
    graft.apply(both, *store)
    made = uid(cluster, "deploy", "web", ns)
    second.apply(both, *store)
    assert set(graft.destroy(*store).actions.values()) == {"release"}
    assert (uid(cluster, "deploy", "web", ns), cluster.get("cm", "theirs", ns)["data"]) == (made, {"k": "ours"})
    second.apply([both[0], deployment("web", ns, image="a:2")], *store)
    second.destroy(*store)
    assert (uid(cluster, "deploy", "web", ns), cluster.get("cm", "theirs", ns)["data"]) == (None, {"k": "original"})


def test_a_moved_object_takes_edits_and_is_deleted_by_its_new_stack(graft, second, cluster, ns):
    store = ["--ledger", str(graft.folder / "ledgers")]
    graft.apply([kube("web", deployment("web", ns, replicas=1)), kube("stays", config_map("stays", ns))], *store)
    graft.run("move", "--stack", graft.name, "--to", second.name, "web", "--yes", *store)
    assert graft.apply([kube("stays", config_map("stays", ns))], *store).actions == {"stays": "none"}
    assert second.apply([kube("web", deployment("web", ns, replicas=2))], *store).actions == {"web": "update"}
    assert second.destroy(*store).actions == {"web": "delete"}


def test_two_stacks_that_create_one_vpc_at_once_leave_one(graft, second, ec2):
    store = ["--ledger", str(graft.folder / "ledgers")]
    runs = [one.start("apply", *one.input(network()[:1]), "--yes", *store) for one in (graft, second)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(vpcs(ec2)) == 1
    other = [cloud("vpc", "aws_vpc", tags={"Name": "prod"}, enable_dns_hostnames=True)]
    graft.apply(other, *store)
    other[0]["fields"]["enable_dns_hostnames"] = False
    assert f"stack {graft.name} holds enable_dns_hostnames" in second.apply(other, *store, code=1).err
    graft.destroy(*store)
    assert len(vpcs(ec2)) == 1
    second.destroy(*store)
    assert vpcs(ec2) == []


def test_an_inline_rule_that_another_stack_declares_as_a_resource_stays(graft, second, ec2):
    store = ["--ledger", str(graft.folder / "ledgers")]
    vpc = make_vpc(ec2, Name="prod")
    group = ec2.create_security_group(GroupName="web", Description="web", VpcId=vpc)["GroupId"]
    ports = {"from_port": 443, "to_port": 443}
    inline = {"protocol": "tcp", "cidr_blocks": ["10.1.0.0/16"], **ports}
    graft.apply([cloud("sg", "aws_security_group", vpc_id=vpc, name="web", ingress=[inline], tags={"a": "b"})], *store)
    fields = {"security_group_id": group, "ip_protocol": "tcp", "cidr_ipv4": "10.1.0.0/16", **ports}
    second.apply([cloud("rule", "aws_vpc_security_group_ingress_rule", **fields)], *store)
    graft.destroy(*store)
    live = ec2.describe_security_groups(GroupIds=[group])["SecurityGroups"][0]
    assert (len(live["IpPermissions"]), tags(live)) == (1, {})
