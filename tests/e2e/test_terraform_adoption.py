"""Modules on AWS: what exists is imported, what is undeclared is kept, and only what was made is destroyed."""

import os
import signal

import pytest
from harness import ROOT, make_subnet, make_vpc, subnets, tag_list, tags, vpcs
from terraform_tools import changes, module, outputs, vpc_alone, vpc_in_module

TIERS = {"public": {"cidrs": ["10.0.0.0/24", "10.0.1.0/24"], "public": True}, "private": {"cidrs": ["10.0.2.0/24"]}}


@pytest.fixture(autouse=True)
def quick_provider(graft):
    graft.env["GOGC"] = "400"  # the provider spends a third of its start collecting garbage


def network(graft, **variables):
    source = str(ROOT / "tests/fixtures/network-module")
    return module(graft, source=source, vars={"name": "prod", "tiers": TIERS, **variables})


def census(ec2, vpc):
    """Everything in the VPC, by id, with its tags as a map."""
    here = [{"Name": "vpc-id", "Values": [vpc]}]
    found = {
        "VpcId": ec2.describe_vpcs(VpcIds=[vpc])["Vpcs"],
        "SubnetId": ec2.describe_subnets(Filters=here)["Subnets"],
        "RouteTableId": ec2.describe_route_tables(Filters=here)["RouteTables"],
        "GroupId": ec2.describe_security_groups(Filters=here)["SecurityGroups"],
        "NetworkAclId": ec2.describe_network_acls(Filters=here)["NetworkAcls"],
        "InternetGatewayId": ec2.describe_internet_gateways()["InternetGateways"],
    }
    for acl in found["NetworkAclId"]:
        del acl["Associations"]  # moto keeps those of deleted subnets
    return {each[key]: each | {"Tags": tags(each)} for key, objects in found.items() for each in objects}


def half_a_network(ec2):
    """What another tool made: one public subnet with its way out, a route and a rule of its own, and tags."""
    vpc = make_vpc(ec2, Name="prod", owner="eksctl", team="old")
    ec2.modify_vpc_attribute(VpcId=vpc, EnableDnsHostnames={"Value": True})
    subnet = make_subnet(ec2, vpc, 0, owner="eksctl")
    ec2.modify_subnet_attribute(SubnetId=subnet, MapPublicIpOnLaunch={"Value": True})
    gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    ec2.create_tags(Resources=[table], Tags=tag_list({"Name": "prod-public"}))
    for destination in ("0.0.0.0/0", "192.0.2.0/24"):
        ec2.create_route(RouteTableId=table, DestinationCidrBlock=destination, GatewayId=gateway)
    ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)
    (group,) = ec2.describe_security_groups(Filters=[{"Name": "vpc-id", "Values": [vpc]}])["SecurityGroups"]
    rule = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": "192.0.2.0/24"}
    ec2.authorize_security_group_ingress(GroupId=group["GroupId"], **rule)
    return vpc, subnet


def test_a_published_style_module_completes_half_a_network_and_gives_it_back(graft, aws, ec2):
    vpc, subnet = half_a_network(ec2)
    before = census(ec2, vpc)
    source = network(graft, tags={"team": "net"})
    result = graft.apply(source)
    assert result.actions == {"m": "adopt"} and changes(result)["aws_vpc.network[0].tags.team"]["before"] == "old"
    made = ["AssociateRouteTable"] * 2 + ["CreateRouteTable"] + ["CreateSubnet"] * 2
    assert sorted(call for call in aws.writes() if call != "CreateTags") == made
    assert outputs(result)["vpc_id"] == vpc and outputs(result)["subnet_ids"]["public"][0] == subnet
    assert tags(vpcs(ec2)[0]) == {"Name": "prod", "owner": "eksctl", "team": "net"}

    ec2.create_tags(Resources=[subnets(ec2)[1]["SubnetId"]], Tags=tag_list({"added": "later"}))
    assert graft.plan(source, "--detailed-exitcode").actions == {"m": "none"}
    graft.destroy()
    assert census(ec2, vpc) == before


def test_a_kill_leaves_no_duplicate_and_nothing_that_destroy_misses(graft, aws, ec2):
    def kill(call):
        if call.action == "AssociateRouteTable":
            os.killpg(process.pid, signal.SIGKILL)

    aws.after = kill
    source = network(graft, default_group_ports=[443])
    process = graft.start("apply", *graft.input(source), "--yes")
    assert process.wait(400) == -signal.SIGKILL
    aws.after = lambda _: None
    graft.apply(source)
    (vpc,) = vpcs(ec2)
    kinds = sorted(id.split("-")[0] for id in census(ec2, vpc["VpcId"]))
    assert kinds == ["acl", "igw", "rtb", "rtb", "rtb", "sg", "subnet", "subnet", "subnet", "vpc"]
    graft.destroy()
    assert vpcs(ec2) == [] and ec2.describe_internet_gateways()["InternetGateways"] == []


def test_objects_that_move_between_a_module_and_the_stack_are_not_deleted(graft, aws, ec2):
    graft.apply([vpc_in_module("old", "a"), vpc_alone("b")])
    aws.calls.clear()
    swapped = graft.apply([vpc_alone("a"), vpc_in_module("new", "b")])
    assert swapped.actions == {"a": "adopt", "new": "adopt", "old": "release", "b": "release"}
    assert aws.writes() == [] and len(vpcs(ec2)) == 2

    graft.apply([vpc_alone("a"), vpc_in_module("new", "c"), vpc_alone("b")])
    assert aws.writes().count("CreateVpc") == 1 and len(vpcs(ec2)) == 3
    graft.destroy()
    assert vpcs(ec2) == []


def test_a_module_deletes_no_part_that_a_failed_resource_may_name(graft, aws, ec2):
    graft.apply([vpc_in_module("old", "a")])
    aws.calls.clear()
    broken = {"id": "state", "terraformState": {"path": "missing.tfstate"}}
    held = graft.apply([vpc_in_module("old", "c"), broken, vpc_alone("a") | {"dependsOn": ["state"]}], code=1)
    assert "DeleteVpc" not in aws.writes()
    assert "aws_vpc.a is not deleted until a is resolved" in " ".join(held.rows["old"]["notes"])

    # A state names no object of the stack, so its failure stops nothing else.
    graft.apply([vpc_in_module("old", "c"), broken], code=1)
    assert [tags(vpc)["Name"] for vpc in vpcs(ec2)] == ["c"]
