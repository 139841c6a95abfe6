"""Where a key is missing or weak: no duplicate, no wrong adoption, and no delete that cannot be undone."""

import json
import shutil
import signal

from harness import TRUST, cloud, kill_group, lose_reply, make_vpc, on_call, tag_list, vpcs


def test_a_vpc_that_lacks_the_declared_tags_is_not_duplicated(graft, ec2):
    theirs = make_vpc(ec2)
    source = cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16", tags={"env": "prod"})
    assert f"find: {{id: {theirs}}}" in graft.plan([source], code=1).text
    assert graft.plan([source | {"lifecycle": {"adopt": False}}]).actions == {"vpc": "create"}


def test_resources_with_one_weak_key_are_told_apart_by_their_markers(graft, aws, ec2):
    vpc = make_vpc(ec2)

    def tables(*ids):
        return [cloud(id, "aws_route_table", vpc_id=vpc, tags={"tier": "private"}) for id in ids]

    graft.apply(tables("a"))
    assert graft.apply(tables("a", "b", "c")).actions == {"a": "none", "b": "create", "c": "create"}
    assert "too little to tell" in graft.plan(tables("a", "b", "renamed"), code=1).text
    objects = {id: row["object"] for id, row in graft.plan(tables("a", "b", "c")).rows.items()}
    shutil.rmtree(graft.folder / ".graft")
    assert {id: row["object"] for id, row in graft.plan(tables("a", "b", "c")).rows.items()} == objects
    graft.name = "second"
    assert graft.plan(tables("a")).actions == {"a": "create"}


def test_a_name_prefix_neither_adopts_nor_duplicates(graft, aws, ec2):
    suffix = "20240101000000000000000001"
    document = json.dumps(
        {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}
    )
    vpc, iam = make_vpc(ec2), aws.client("iam")
    iam.create_role(RoleName=f"old-{suffix}", AssumeRolePolicyDocument=TRUST)
    iam.create_policy(PolicyName=f"old-{suffix}", PolicyDocument=document)
    ec2.create_security_group(GroupName=f"old-{suffix}", Description="theirs", VpcId=vpc)
    aws.client("secretsmanager").create_secret(Name=f"old-{suffix}")
    aws.client("sqs").create_queue(QueueName=f"old-{suffix}")

    def source(prefix):
        return [
            cloud("role", "aws_iam_role", name_prefix=prefix, assume_role_policy=TRUST),
            cloud("policy", "aws_iam_policy", name_prefix=prefix, policy=document),
            cloud("group", "aws_security_group", name_prefix=prefix, vpc_id=vpc),
            cloud("secret", "aws_secretsmanager_secret", name_prefix=prefix),
            cloud("queue", "aws_sqs_queue", name_prefix=prefix),
        ]

    for row in graft.plan(source("old-"), code=1).rows.values():
        assert "too little to tell" in str(row["error"]), row
    graft.apply(source("new-")[:4])
    shutil.rmtree(graft.folder / ".graft")
    assert {row["reason"] for row in graft.plan(source("new-")[:4]).rows.values()} == {"found by its marker"}


def test_a_role_with_no_name_is_found_after_a_kill(graft, aws):
    aws.after = lambda call: call.action == "CreateRole" and kill_group(process)
    source = [cloud("role", "aws_iam_role", assume_role_policy=TRUST)]
    process = graft.start("apply", *graft.input(source), "--yes")
    assert process.wait(120) == -signal.SIGKILL
    graft.apply(source)
    assert aws.writes() == ["CreateRole"]
    assert graft.destroy().actions == {"role": "delete"}


def test_lost_replies_leave_no_second_gateway_address_or_table(graft, aws, ec2):
    vpc = make_vpc(ec2)
    hooks = [
        on_call(action, [lose_reply]) for action in ("CreateInternetGateway", "AllocateAddress", "CreateRouteTable")
    ]
    aws.after = lambda call: [hook(call) for hook in hooks]
    before = len(ec2.describe_internet_gateways()["InternetGateways"]), len(ec2.describe_route_tables()["RouteTables"])
    graft.apply(
        [
            cloud("gateway", "aws_internet_gateway", vpc_id=vpc),
            cloud("address", "aws_eip", domain="vpc"),
            cloud("table", "aws_route_table", vpc_id=vpc),
        ]
    )
    assert len(ec2.describe_internet_gateways()["InternetGateways"]) == before[0] + 1
    assert len(ec2.describe_route_tables()["RouteTables"]) == before[1] + 1
    assert len(ec2.describe_addresses()["Addresses"]) == len(vpcs(ec2)) == 1


def test_a_nat_gateway_on_another_address_and_a_key_with_no_name_are_not_duplicated(graft, aws, ec2):
    subnet = ec2.describe_subnets()["Subnets"][0]["SubnetId"]
    theirs, spare = (ec2.allocate_address(Domain="vpc")["AllocationId"] for _ in range(2))
    nat = ec2.create_nat_gateway(SubnetId=subnet, AllocationId=theirs)["NatGateway"]["NatGatewayId"]
    key = aws.client("kms").create_key(Description="data")["KeyMetadata"]["KeyId"]
    source = [
        cloud("nat", "aws_nat_gateway", subnet_id=subnet, allocation_id=spare),
        cloud("key", "aws_kms_key", description="data", tags={"Name": "data"}),
    ]
    rows = graft.plan(source, code=1).rows
    assert nat in str(rows["nat"]["error"]) and key in str(rows["key"]["error"])


def test_a_type_outside_the_catalog_is_adopted_by_a_name_that_imports_it(graft, aws):
    aws.client("athena").create_work_group(Name="reports", Configuration={}, Tags=tag_list({"owner": "other-tool"}))
    source = [cloud(name, "aws_athena_workgroup", name=name) for name in ("reports", "missing")]
    assert graft.plan(source).actions == {"reports": "adopt", "missing": "create"}


def test_a_secret_and_a_database_of_any_type_can_be_brought_back(graft, aws):
    aws.client("secretsmanager").create_secret(Name="token")
    aws.client("rds").create_db_cluster(DBClusterIdentifier="graph", Engine="neptune")
    always = {"lifecycle": {"delete": "always"}}
    secret = cloud("secret", "aws_secretsmanager_secret", name="token") | always
    graft.apply([secret, cloud("graph", "aws_neptune_cluster") | always | {"find": {"id": "graph"}}])
    assert "skip_final_snapshot = false" in str(graft.plan([secret]).rows["graph"]["notes"])
    graft.run("forget", "--stack", graft.name, "graph", "--yes")
    graft.destroy()
    (delete,) = (json.loads(call.body) for call in aws.calls if call.action == "DeleteSecret")
    assert delete["RecoveryWindowInDays"] == 30 and "ForceDeleteWithoutRecovery" not in delete
