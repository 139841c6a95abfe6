"""What a write keeps, drops and finishes: sets of members, items of lists, races, half-made objects and teardown."""

import json
import signal
import time

import pytest
from harness import DENIED, TRUST, cloud, kill_group, make_subnet, make_vpc, on_call, sent, tag_list, tags, vpcs
from strangers import PATTERN, QUEUE, READ

SCRATCH = {"id": "scratch", "status": "Enabled", "filter": {"prefix": "tmp/"}}
UPLOADS = {"id": "uploads", "status": "Enabled", "filter": {"prefix": "records/"}}


def notes_of(row):
    return " ".join([*row["notes"], *(change.get("note", "") for change in row["changes"])])


@pytest.fixture
def iam(aws):
    client = aws.client("iam")
    client.create_group(GroupName="staff")
    for user in ("ann", "bob", "eve"):
        client.create_user(UserName=user)
    return client


@pytest.mark.parametrize("foreign_comes", ["before", "after"])
def test_a_whole_set_of_members_keeps_the_foreign_ones(graft, iam, foreign_comes):
    policy = iam.create_policy(PolicyName="read", PolicyDocument=READ)["Policy"]["Arn"]

    def add_eve():
        iam.add_user_to_group(GroupName="staff", UserName="eve")
        iam.attach_user_policy(UserName="eve", PolicyArn=policy)

    def source(*users):
        return [
            cloud("group", "aws_iam_group_membership", name="team", group="staff", users=users),
            cloud("policy", "aws_iam_policy_attachment", name="team", policy_arn=policy, users=users),
        ]

    def members():
        lists = iam.get_group(GroupName="staff")["Users"], iam.list_entities_for_policy(PolicyArn=policy)["PolicyUsers"]
        return [sorted(user["UserName"] for user in users) for users in lists]

    if foreign_comes == "before":
        add_eve()
    graft.apply(source("ann"))
    if foreign_comes == "after":
        add_eve()
    graft.apply(source("bob"))
    assert members() == [["bob", "eve"]] * 2
    graft.destroy()
    assert members() == [["eve"]] * 2


def test_a_membership_that_was_there_outlives_destroy(graft, iam):
    iam.create_group(GroupName="ops")
    iam.add_user_to_group(GroupName="staff", UserName="ann")
    graft.apply([cloud("ann", "aws_iam_user_group_membership", user="ann", groups=["staff", "ops"])])
    assert len(iam.list_groups_for_user(UserName="ann")["Groups"]) == 2
    graft.destroy()
    assert [group["GroupName"] for group in iam.list_groups_for_user(UserName="ann")["Groups"]] == ["staff"]


def test_a_list_that_is_one_value_counts_what_graft_never_declared(graft, iam):
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST)
    for name in "abc":
        iam.put_role_policy(RoleName="app", PolicyName=name, PolicyDocument=READ)

    def only(*names):
        return [cloud("only", "aws_iam_role_policies_exclusive", role_name="app", policy_names=names)]

    assert "drops 1 item that graft never declared" in notes_of(graft.apply(only("a", "b")).rows["only"])
    row = graft.plan(only("a")).rows["only"]
    assert row["changes"] and "never declared" not in notes_of(row)


def test_rules_keep_their_own_undeclared_fields_in_any_order(graft, aws):
    s3 = aws.client("s3")
    s3.create_bucket(Bucket="assets")
    rules = [
        {"ID": "scratch", "Status": "Enabled", "Filter": {"Prefix": "tmp/"}, "Expiration": {"Days": 1}},
        {"ID": "old", "Status": "Enabled", "Filter": {"Prefix": "old/"}, "Expiration": {"Days": 9}},
    ]
    s3.put_bucket_lifecycle_configuration(Bucket="assets", LifecycleConfiguration={"Rules": rules})
    uploads = UPLOADS | {"abort_incomplete_multipart_upload": {"days_after_initiation": 7}}
    source = [cloud("rules", "aws_s3_bucket_lifecycle_configuration", bucket="assets", rule=[uploads, SCRATCH])]
    assert "1 other entry of rule" in notes_of(graft.plan(source).rows["rules"])
    # The provider goes on to wait a minute for S3 to settle.
    aws.after = on_call("PUT", [lambda: kill_group(process)])
    process = graft.start("apply", *graft.input(source), "--yes")
    assert process.wait(120) == -signal.SIGKILL
    live = s3.get_bucket_lifecycle_configuration(Bucket="assets")["Rules"]
    assert {rule["ID"]: rule.get("Expiration") for rule in live} == {
        "uploads": None,
        "scratch": {"Days": 1},
        "old": {"Days": 9},
    }


def test_a_dropped_field_stays_and_the_plan_says_so(graft, aws):
    role = {"name": "app", "assume_role_policy": TRUST}
    graft.apply([cloud("role", "aws_iam_role", **role, description="ours")])
    row = graft.apply([cloud("role", "aws_iam_role", **role)]).rows["role"]
    assert "description is no longer declared, and keeps its value" in notes_of(row)
    assert aws.client("iam").get_role(RoleName="app")["Role"]["Description"] == "ours"


def meanwhile(aws, action, change):
    """With one writer, does `change` to what waits behind the first write. It is given that write's body."""
    done = []

    def hook(call):
        if call.action == action and not done:
            done.append(call)
            time.sleep(3)
            change(call.body.decode())

    aws.before = hook


def test_what_is_added_while_a_write_waits_stays(graft, aws):
    s3 = aws.client("s3")
    aws.client("sqs").create_queue(QueueName="jobs")
    theirs = {"QueueConfigurations": [{"Id": "theirs", "QueueArn": QUEUE, "Events": ["s3:ObjectRemoved:*"]}]}
    source = []
    for bucket in ("left", "right"):
        s3.create_bucket(Bucket=bucket)
        queue = {"queue_arn": QUEUE, "events": ["s3:ObjectCreated:*"], "filter_prefix": bucket}
        source.append(cloud(bucket, "aws_s3_bucket_notification", bucket=bucket, queue=[queue]))

    def other(body):
        return "right" if "left" in body else "left"

    meanwhile(
        aws,
        "PUT",
        lambda body: s3.put_bucket_notification_configuration(Bucket=other(body), NotificationConfiguration=theirs),
    )
    graft.apply(source, "--parallel", "1")
    live = [
        s3.get_bucket_notification_configuration(Bucket=bucket)["QueueConfigurations"] for bucket in ("left", "right")
    ]
    assert sorted(map(len, live)) == [1, 2]


def test_a_put_that_has_waited_looks_again(graft, aws):
    events = aws.client("events")

    def other(body):
        return "right" if "left" in body else "left"

    meanwhile(
        aws, "PutRule", lambda body: events.put_rule(Name=other(body), EventPattern=PATTERN, Description="theirs")
    )
    source = [cloud(name, "aws_cloudwatch_event_rule", name=name, event_pattern=PATTERN) for name in ("left", "right")]
    graft.apply(source, "--parallel", "1", code=None)
    graft.apply(source)
    graft.destroy()
    assert [rule["Description"] for rule in events.list_rules()["Rules"]] == ["theirs"]


def test_break_glass_stops_a_delete_that_is_waiting(graft, aws, ec2):
    graft.apply([cloud(name, "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": name}) for name in "ab"])
    ids = [vpc["VpcId"] for vpc in vpcs(ec2)]
    keep = tag_list({"graft.dev/delete": "abandon"})
    meanwhile(aws, "DeleteVpc", lambda body: ec2.create_tags(Resources=[id for id in ids if id not in body], Tags=keep))
    graft.destroy("--parallel", "1", code=None)
    assert [tags(vpc)["graft.dev/delete"] for vpc in vpcs(ec2)] == ["abandon"]


@pytest.mark.parametrize("fault", ["denial", "kill"])
def test_a_half_made_group_loses_its_open_egress_and_keeps_a_foreign_rule(graft, aws, ec2, fault):
    source = [cloud("group", "aws_security_group", name="db", vpc_id=make_vpc(ec2))]

    def live():
        return ec2.describe_security_groups(Filters=[{"Name": "group-name", "Values": ["db"]}])["SecurityGroups"][0]

    if fault == "kill":
        aws.after = on_call("CreateSecurityGroup", [lambda: kill_group(process)])
    else:
        aws.before = on_call("RevokeSecurityGroupEgress", [lambda: DENIED])
    process = graft.start("apply", *graft.input(source), "--yes")
    assert process.wait(120) != 0 and len(live()["IpPermissionsEgress"]) == 1
    theirs = {"IpProtocol": "tcp", "FromPort": 53, "ToPort": 53, "IpRanges": [{"CidrIp": "10.0.0.0/8"}]}
    ec2.authorize_security_group_egress(GroupId=live()["GroupId"], IpPermissions=[theirs])
    graft.apply(source)
    assert [rule["IpProtocol"] for rule in live()["IpPermissionsEgress"]] == ["tcp"]
    assert aws.writes().count("CreateSecurityGroup") == 1 and graft.plan(source).actions == {"group": "none"}


def test_a_half_made_object_outside_the_catalog_is_made_again(graft, aws):
    cors = {"allow_origins": ["https://shop.example"]}
    body = json.dumps({"openapi": "3.0.1", "info": {"title": "orders", "version": "1"}, "paths": {}})
    source = [
        cloud("api", "aws_apigatewayv2_api", name="orders", protocol_type="HTTP", body=body, cors_configuration=cors)
    ]
    aws.before = on_call("PUT", [lambda: (403, b'{"__type": "AccessDeniedException", "message": "no"}')])
    graft.apply(source, code=1)
    (first,) = aws.client("apigatewayv2").get_apis()["Items"]
    graft.apply(source)
    (second,) = aws.client("apigatewayv2").get_apis()["Items"]
    assert first["ApiId"] != second["ApiId"]


def test_a_declared_timeout_ends_a_delete(graft, aws, ec2):
    vpc = make_vpc(ec2)
    graft.apply([cloud("subnet", "aws_subnet", vpc_id=vpc, cidr_block="10.0.0.0/24", timeouts={"delete": "2s"})])
    in_use = (
        b"<Response><Errors><Error><Code>DependencyViolation</Code><Message>no</Message></Error></Errors></Response>"
    )
    aws.before = lambda call: (400, in_use) if call.action == "DeleteSubnet" else None
    assert "DependencyViolation" in graft.run("destroy", "--stack", graft.name, "--yes", code=1, timeout=60).text


def test_a_delete_that_ignores_its_timeout_is_cancelled(graft, aws, ec2):
    graft.apply([cloud("group", "aws_security_group", name="db", vpc_id=make_vpc(ec2), timeouts={"delete": "1s"})])
    in_use = b"<Response><Errors><Error><Code>DependencyViolation</Code></Error></Errors></Response>"
    aws.before = lambda call: (400, in_use) if call.action == "DeleteSecurityGroup" else None
    assert "declared timeout" in graft.run("destroy", "--stack", graft.name, "--yes", code=1, timeout=50).text
    aws.before = lambda _: None
    assert graft.destroy().actions == {"group": "delete"}


def test_pointers_to_what_is_deleted_are_turned_back(graft, aws, ec2):
    vpc = make_vpc(ec2)
    subnet = make_subnet(ec2, vpc, 0)
    theirs = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    ec2.associate_route_table(RouteTableId=theirs, SubnetId=subnet)
    nat = ec2.create_nat_gateway(SubnetId=subnet, ConnectivityType="private")["NatGateway"]["NatGatewayId"]
    ec2.create_route(RouteTableId=theirs, DestinationCidrBlock="0.0.0.0/0", NatGatewayId=nat)
    graft.apply(
        [
            cloud("table", "aws_route_table", vpc_id=vpc, tags={"Name": "ours"}),
            cloud("link", "aws_route_table_association", subnet_id=subnet, route_table_id="${table.id}"),
            cloud("gateway", "aws_internet_gateway", vpc_id=vpc),
            cloud(
                "way",
                "aws_route",
                route_table_id=theirs,
                destination_cidr_block="0.0.0.0/0",
                gateway_id="${gateway.id}",
            ),
        ]
    )
    assert graft.destroy().actions == {"table": "delete", "link": "release", "gateway": "delete", "way": "release"}
    (table,) = ec2.describe_route_tables(RouteTableIds=[theirs])["RouteTables"]
    assert [link["SubnetId"] for link in table["Associations"]] == [subnet]
    assert sent(aws, "ReplaceRoute")[-1].get("NatGatewayId") == nat and "GatewayId" not in sent(aws, "ReplaceRoute")[-1]


def test_a_cache_is_deleted_with_a_final_snapshot_if_it_can_have_one(graft, aws):
    for engine in ("redis", "memcached"):
        aws.client("elasticache").create_cache_cluster(
            CacheClusterId=engine,
            Engine=engine,
            EngineVersion="1.6.22",
            NumCacheNodes=1,
            CacheNodeType="cache.t3.micro",
        )
    always = {"lifecycle": {"delete": "always"}}
    graft.apply([cloud(id, "aws_elasticache_cluster", cluster_id=id) | always for id in ("redis", "memcached")])
    rows = graft.plan([cloud("other", "random_id", byte_length=1)]).rows
    assert ["final_snapshot_identifier" in notes_of(rows[id]) for id in ("redis", "memcached")] == [True, False]


def test_what_a_kill_left_outside_the_catalog_is_still_grafts(graft, aws, iam):
    source = [cloud("policy", "aws_iam_group_policy", group="staff", name="read", policy=READ)]
    aws.after = on_call("PutGroupPolicy", [lambda: kill_group(process)])
    process = graft.start("apply", *graft.input(source), "--yes")
    assert process.wait(120) == -signal.SIGKILL
    assert graft.destroy().actions == {"policy": "delete"}
    assert iam.list_group_policies(GroupName="staff")["PolicyNames"] == []


def test_a_replacement_outside_the_catalog_is_grafts_too(graft, aws, iam):
    def named(name):
        policy = cloud("policy", "aws_iam_group_policy", group="staff", name=name, policy=READ)
        return [policy | {"lifecycle": {"replace": "whenNeeded"}}]

    iam.put_group_policy(GroupName="staff", PolicyName="theirs", PolicyDocument=READ)
    graft.apply(named("first"))
    assert graft.apply(named("second")).actions == {"policy": "replace"}
    graft.apply(named("theirs"), code=None)
    graft.destroy()
    assert iam.list_group_policies(GroupName="staff")["PolicyNames"] == ["theirs"]


def test_nothing_is_built_on_a_failed_object(graft, aws, ec2, monkeypatch):
    aws.client("eks").create_cluster(name="main", roleArn="arn:aws:iam::123456789012:role/eks", resourcesVpcConfig={})
    monkeypatch.setattr(aws, "amend", lambda _, body: body.replace(b'"ACTIVE"', b'"FAILED"'))
    source = [
        cloud("eks", "aws_eks_cluster", name="main"),
        cloud("log", "aws_cloudwatch_log_group", name="${eks.name}"),
    ]
    assert "its status is FAILED" in graft.apply(source, code=1).text and aws.writes() == []
