"""How a cloud object is found, what the input may hold, and where a target leads."""

import shutil

import pytest
from harness import DENIED, TRUST, cloud, make_subnet, make_vpc, network, subnets, tag_list, tags, vpcs

OTHER_ACCOUNT = "arn:aws:iam::222222222222:role/graft"


def lose_ledger(graft):
    shutil.rmtree(graft.folder / ".graft")


def test_half_an_estate_is_finished_and_only_the_new_half_destroyed(graft, aws, ec2):
    theirs = make_subnet(ec2, make_vpc(ec2, Name="prod"), 0)
    assert graft.apply(network()).actions == {"vpc": "adopt", "a": "adopt", "b": "create"}
    assert set(graft.plan(network(), "--detailed-exitcode").actions.values()) == {"none"}
    assert graft.destroy().actions == {"vpc": "release", "a": "release", "b": "delete"}
    assert [subnet["SubnetId"] for subnet in subnets(ec2)] == [theirs]
    assert aws.writes() == ["CreateSubnet", "DeleteSubnet"]


def test_an_unclear_match_is_neither_adopted_nor_duplicated(graft, aws, ec2):
    namesakes = [make_vpc(ec2, "10.1.0.0/16", Name="prod") for _ in range(2)]
    untagged = make_vpc(ec2, "10.2.0.0/16")
    make_vpc(ec2, "10.3.0.0/16", Name="staging")
    rows = graft.plan(
        [
            network()[0],
            cloud("by_cidr", "aws_vpc", cidr_block="10.2.0.0/16"),
            cloud("wildcard", "aws_vpc", cidr_block="10.3.0.0/16", tags={"Name": "stag*"}),
            {**cloud("by_id", "aws_vpc"), "find": {"id": "vpc-00000000"}},
        ],
        code=1,
    ).rows
    assert all(id in str(rows["vpc"]["error"]) for id in namesakes)
    assert untagged in str(rows["by_cidr"]["error"])
    assert "vpc-00000000" in str(rows["by_id"]["error"])
    assert rows["wildcard"]["action"] == "create"


def test_with_no_ledger_objects_are_found_by_marker_and_identity(graft, aws):
    source = [
        cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16"),
        cloud("files", "aws_efs_file_system"),
        cloud("rule", "aws_cloudwatch_event_rule", name="hourly", schedule_expression="rate(1 hour)"),
    ]
    graft.apply(source)
    graft.plan(source, "--detailed-exitcode")
    lose_ledger(graft)
    aws.calls.clear()
    rows = graft.apply(source).rows
    assert {id: row["action"] for id, row in rows.items()} == dict.fromkeys(rows, "adopt")
    assert "marker" in rows["vpc"]["reason"] and "marker" in rows["files"]["reason"]
    assert "its name" in rows["rule"]["reason"]
    assert aws.writes() == []


def test_a_read_that_is_denied_is_not_absence(graft, aws):
    aws.client("s3").create_bucket(Bucket="assets")
    aws.before = lambda call: {"HEAD": (403, b""), "DescribeVpcs": DENIED}.get(call.action)
    rows = graft.apply([cloud("bucket", "aws_s3_bucket", bucket="assets"), network()[0]], code=1).rows
    assert "cannot tell" in str(rows["bucket"]["error"])
    assert "DescribeVpcs (EC2) was denied" in str(rows["vpc"]["error"])
    assert aws.writes() == []


def test_subnets_are_read_in_bulk_and_absence_is_still_seen(graft, aws, ec2):
    vpc = make_vpc(ec2)
    ids = [make_subnet(ec2, vpc, index) for index in range(200)]
    source = [cloud(f"s{index}", "aws_subnet", vpc_id=vpc, cidr_block=f"10.0.{index}.0/24") for index in range(200)]
    for run in (graft.plan, graft.apply, graft.plan):
        aws.calls.clear()
        run(source)
        assert [call.action for call in aws.calls].count("DescribeSubnets") <= 2 and len(aws.calls) <= 10
    ec2.delete_subnet(SubnetId=ids[7])
    assert {id: action for id, action in graft.plan(source).actions.items() if action != "none"} == {"s7": "create"}


def test_a_groups_rules_are_read_in_bulk(graft, aws, ec2):
    group, source = ec2.create_security_group(GroupName="web", Description="theirs")["GroupId"], []
    for port in range(1, 31):
        ec2.authorize_security_group_ingress(
            GroupId=group, IpProtocol="tcp", FromPort=port, ToPort=port, CidrIp="10.0.0.0/8"
        )
        rule = {"ip_protocol": "tcp", "cidr_ipv4": "10.0.0.0/8", "from_port": port, "to_port": port}
        source.append(cloud(f"rule{port}", "aws_vpc_security_group_ingress_rule", security_group_id=group, **rule))
    for action in ("adopt", "none"):
        aws.calls.clear()
        assert set(graft.plan(source).actions.values()) == {action}
        assert len(aws.calls) <= 10, [call.action for call in aws.calls]
        graft.apply(source)
    assert aws.writes() == []


def test_what_the_list_call_hides_is_found(graft, ec2):
    default = ec2.describe_subnets()["Subnets"][0]
    source = [cloud("s", "aws_subnet", vpc_id=default["VpcId"], cidr_block=default["CidrBlock"])]
    assert graft.plan(source).actions == {"s": "adopt"}


def test_a_group_with_no_vpc_is_the_default_vpcs(graft, ec2):
    ec2.create_security_group(GroupName="web", Description="elsewhere", VpcId=make_vpc(ec2))
    ec2.create_security_group(GroupName="db", Description="here")
    source = [cloud(name, "aws_security_group", name=name) for name in ("web", "db")]
    assert graft.plan(source).actions == {"web": "create", "db": "adopt"}


def test_a_new_key_releases_an_adopted_object_and_needs_leave_to_replace_a_created_one(graft, aws):
    iam = aws.client("iam")
    iam.create_role(RoleName="theirs", AssumeRolePolicyDocument=TRUST)

    def role(name, **lifecycle):
        return [{**cloud("role", "aws_iam_role", name=name, assume_role_policy=TRUST), "lifecycle": lifecycle}]

    graft.apply(role("theirs"))
    graft.apply(role("first"))
    assert "name cannot be changed in place" in graft.apply(role("second"), code=1).text
    assert graft.apply(role("second", replace="whenNeeded")).actions == {"role": "replace"}
    assert {role["RoleName"] for role in iam.list_roles()["Roles"]} == {"theirs", "second"}


def test_a_namesake_that_someone_made_since_is_not_deleted(graft, aws):
    iam = aws.client("iam")
    graft.apply([cloud("role", "aws_iam_role", name="app", assume_role_policy=TRUST)])
    iam.delete_role(RoleName="app")
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST)
    assert graft.destroy().actions == {"role": "none"}
    assert iam.get_role(RoleName="app")


def test_another_stacks_object_and_break_glass_stop_a_delete(graft, ec2):
    made_by = graft.name
    graft.apply(network()[:1])
    rescued = make_vpc(ec2, "10.1.0.0/16", Name="rescued")
    graft.name = "second"
    owned = [network()[0], cloud("rescued", "aws_vpc", tags={"Name": "rescued"})]
    graft.apply([{**resource, "lifecycle": {"role": "owner"}} for resource in owned])
    ec2.create_tags(Resources=[rescued], Tags=tag_list({"graft.dev/delete": "abandon"}))
    result = graft.destroy()
    assert result.actions == {"vpc": "release", "rescued": "abandon"} and made_by in result.rows["vpc"]["reason"]
    assert len(vpcs(ec2)) == 2


def test_accounts_and_regions_share_a_stack(graft, aws, ec2):
    def source(account):
        config = {"assume_role": {"role_arn": OTHER_ACCOUNT}, "default_tags": {"tags": {"team": "net", "Name": "x"}}}
        west = cloud("west", "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": "prod"}, region="eu-west-1")
        targets = {"prod": {"provider": "aws", "account": account, "config": config}}
        return graft.stack({**network()[0], "target": "prod"}, west, targets=targets)

    message = graft.apply(source("333333333333"), code=1).text
    assert "333333333333" in message and "222222222222" in message and aws.writes() == []
    graft.apply(source(222222222222))
    other, west = aws.client("ec2", OTHER_ACCOUNT), aws.client("ec2", region="eu-west-1")
    assert [tags(vpc) for vpc in vpcs(other)] == [{"Name": "prod", "team": "net"}]
    assert (len(vpcs(west)), len(vpcs(ec2))) == (1, 0)
    graft.plan(source(222222222222), "--detailed-exitcode")

    graft.env["AWS_REGION"] = "us-west-2"
    assert "graft forget" in graft.destroy(code=1).text
    graft.env["AWS_REGION"] = "us-east-1"
    graft.destroy()
    assert vpcs(other) == vpcs(west) == []


@pytest.mark.parametrize(
    "config",
    [{}, {"skip_credentials_validation": True, "skip_requesting_account_id": True}],
    ids=["known-to-the-provider", "unknown-to-it"],
)
def test_the_account_is_checked_with_one_call(graft, aws, config):
    targets = {"prod": {"provider": "aws", "account": "333333333333", "config": config}}
    aws.calls.clear()
    message = graft.plan(graft.stack({**network()[0], "target": "prod"}, targets=targets), code=1).text
    assert "its credentials lead to 123456789012" in message
    assert [call.action for call in aws.calls] == ["GetCallerIdentity"]


def test_every_fault_in_the_input_is_located_with_no_call(graft, aws):
    text = """apiVersion: graft.dev/v1alpha1
kind: Stack
metadata: {name: faults}
spec:
  targets:
    prod: {provider: aws, config: {regoin: us-east-1}}
  resources:
    - {id: a, type: aws_vcp}
    - {id: b, type: aws_vpc, target: prod, fields: {cidr_blok: x}}
    - {id: c, type: aws_vpc, fields: {arn: x}}
    - {id: d, type: aws_vpc, fields: {enable_dns_support: maybe}}
    - {id: e, type: aws_kms_ciphertext, fields: {plaintext: x}}
    - {id: f, type: nimbus_server}
    - {id: g, type: aws_vpc, find: {name: x}}
    - {id: h, type: google_compute_network, target: prod}
    - {id: i, type: aws_security_group, fields: {ingress: [{protocol: tcp}]}}
"""
    message = graft.run("validate", *graft.input(text), code=1).err
    for line in (6, *range(8, 17)):
        assert f"input.yaml:{line}:" in message
    for hint in ('"region"', '"aws_vpc"', '"cidr_block"', "adopt: false", "providers install nimbus", "cidr_blocks"):
        assert hint in message
    assert aws.calls == []


def test_the_providers_objection_stops_every_write(graft, aws):
    source = [network()[0], cloud("bad", "aws_vpc", cidr_block="10.0.0.0/99", tags={"Name": "bad"})]
    result = graft.apply(source, code=1)
    assert "cidr_block" in result.text and "input.yaml:" in result.text and aws.writes() == []
