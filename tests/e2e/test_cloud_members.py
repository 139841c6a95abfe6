"""Routes, parameters and the like: owned one by one, changed without their neighbours, and moved between types."""

import pytest
from harness import TRUST, cloud, make_subnet, make_vpc, sent, tag_list, tags


def make_table(ec2):
    """A VPC with a gateway and a table named public, which routes 192.0.2.0/24."""
    vpc = make_vpc(ec2)
    gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    ec2.create_tags(Resources=[table], Tags=tag_list({"Name": "public"}))
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="192.0.2.0/24", GatewayId=gateway)
    return vpc, gateway, table


def routes_of(ec2, table):
    routes = ec2.describe_route_tables(RouteTableIds=[table])["RouteTables"][0]["Routes"]
    targets = {route["DestinationCidrBlock"]: route.get("NatGatewayId") or route["GatewayId"] for route in routes}
    return {destination: target for destination, target in targets.items() if target != "local"}


def make_nat(ec2, vpc):
    return ec2.create_nat_gateway(SubnetId=make_subnet(ec2, vpc, 0), ConnectivityType="private")["NatGateway"][
        "NatGatewayId"
    ]


def test_inline_routes_are_added_overwritten_and_restored(graft, aws, ec2):
    vpc, gateway, table = make_table(ec2)
    nat = make_nat(ec2, vpc)

    def apply(*cidrs):
        routes = [{"cidr_block": cidr, "nat_gateway_id": nat} for cidr in cidrs]
        graft.apply([cloud("table", "aws_route_table", vpc_id=vpc, tags={"Name": "public"}, route=routes)])
        return routes_of(ec2, table)

    assert apply("0.0.0.0/0") == {"192.0.2.0/24": gateway, "0.0.0.0/0": nat}
    assert aws.writes() == ["CreateRoute"]
    assert apply("192.0.2.0/24") == {"192.0.2.0/24": nat}
    graft.destroy()
    assert routes_of(ec2, table) == {"192.0.2.0/24": gateway}


def test_a_route_and_an_association_are_pointed_elsewhere_in_place(graft, aws, ec2):
    vpc, _, table = make_table(ec2)
    nat, subnet = make_nat(ec2, vpc), make_subnet(ec2, vpc, 1)
    ec2.associate_route_table(
        RouteTableId=ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"], SubnetId=subnet
    )
    source = [
        cloud("route", "aws_route", route_table_id=table, destination_cidr_block="192.0.2.0/24", nat_gateway_id=nat),
        cloud("link", "aws_route_table_association", route_table_id=table, subnet_id=subnet),
    ]
    graft.apply(source)
    assert sorted(aws.writes()) == ["ReplaceRoute", "ReplaceRouteTableAssociation"]
    assert "GatewayId" not in sent(aws, "ReplaceRoute")[0]
    assert set(graft.plan(source).actions.values()) == {"none"}


def test_a_listeners_new_action_ends_the_old_one(graft, aws, ec2):
    elb, vpc = aws.client("elbv2"), make_vpc(ec2)
    subnets = [make_subnet(ec2, vpc, index) for index in (0, 1)]
    balancer = elb.create_load_balancer(Name="web", Subnets=subnets)["LoadBalancers"][0]["LoadBalancerArn"]
    old, new = (
        elb.create_target_group(Name=name, Protocol="HTTP", Port=80, VpcId=vpc)["TargetGroups"][0]["TargetGroupArn"]
        for name in ("old", "new")
    )
    forward = {
        "Type": "forward",
        "TargetGroupArn": old,
        "ForwardConfig": {"TargetGroups": [{"TargetGroupArn": old, "Weight": 1}]},
    }
    elb.create_listener(LoadBalancerArn=balancer, Protocol="HTTP", Port=80, DefaultActions=[forward])

    def request_for(**action):
        graft.apply([cloud("http", "aws_lb_listener", load_balancer_arn=balancer, port=80, default_action=action)])
        return set(sent(aws, "ModifyListener")[-1].values())

    assert request_for(type="forward", target_group_arn=new) & {old, new} == {new}
    assert request_for(type="redirect", redirect={"status_code": "HTTP_301", "port": "443"}) & {old, new} == set()


def test_a_target_with_no_port_is_known_again_and_deleted(graft, aws, ec2):
    shape = {"Protocol": "HTTP", "Port": 80, "VpcId": make_vpc(ec2), "TargetType": "ip"}
    group = aws.client("elbv2").create_target_group(Name="web", **shape)["TargetGroups"][0]["TargetGroupArn"]

    def source(name):
        attach = {"target_group_arn": group, "target_id": "10.0.0.9"}
        outside = attach | {"target_id": "10.9.0.9", "availability_zone": "all"}
        return [
            cloud(name + str(index), "aws_lb_target_group_attachment", **fields)
            for index, fields in enumerate((attach, outside))
        ]

    graft.apply(source("first"))
    assert set(graft.apply(source("renamed")).actions.values()) == {"none"}
    assert set(graft.destroy().actions.values()) == {"delete"}
    assert aws.writes() == ["RegisterTargets"] * 2 + ["DeregisterTargets"] * 2


def test_parameters_are_owned_one_by_one_and_one_at_its_default_is_seen(graft, aws, monkeypatch):
    rds = aws.client("rds")
    rds.create_db_parameter_group(
        DBParameterGroupName="tuned", DBParameterGroupFamily="postgres15", Description="theirs"
    )
    rds.modify_db_parameter_group(
        DBParameterGroupName="tuned", Parameters=[{"ParameterName": "work_mem", "ParameterValue": "9"}]
    )
    ssl = b"<ParameterName>ssl</ParameterName><ParameterValue>1</ParameterValue>"
    default = b"<Parameter>" + ssl + b"<Source>system</Source></Parameter>"

    def with_defaults(call, body):
        is_whole = call.action == "DescribeDBParameters" and b"Source=user" not in call.body
        body = body.replace(b"<Parameter>", b"<Parameter><Source>user</Source>")
        return body.replace(b"<Parameters>", b"<Parameters>" + default) if is_whole else body

    limit = {"name": "max_connections", "value": "200", "apply_method": "pending-reboot"}
    source = [cloud("group", "aws_db_parameter_group", name="tuned", parameter=[limit, {"name": "ssl", "value": "1"}])]
    monkeypatch.setattr(aws, "amend", with_defaults)
    graft.apply(source)
    graft.plan(source, "--detailed-exitcode")
    (modify,) = sent(aws, "ModifyDBParameterGroup")
    assert {value for key, value in modify.items() if key.startswith("Parameters")} == set(limit.values())
    assert aws.writes() == ["ModifyDBParameterGroup"]


def test_a_scaling_groups_foreign_tags_stay(graft, aws, ec2):
    autoscaling = aws.client("autoscaling")
    ec2.create_launch_template(LaunchTemplateName="nodes", LaunchTemplateData={"ImageId": "ami-12c6146b"})
    shape = {"MinSize": 0, "MaxSize": 1, "AvailabilityZones": ["us-east-1a"], "Tags": tag_list({"owner": "theirs"})}
    autoscaling.create_auto_scaling_group(
        AutoScalingGroupName="nodes", LaunchTemplate={"LaunchTemplateName": "nodes"}, **shape
    )
    tag = {"key": "team", "value": "net", "propagate_at_launch": False}
    graft.apply([cloud("group", "aws_autoscaling_group", name="nodes", tag=tag)])
    assert tags(autoscaling.describe_tags()) == {"owner": "theirs", "team": "net"}
    assert aws.writes() == ["CreateOrUpdateTags"]


def test_another_writers_notifications_stay(graft, aws):
    s3 = aws.client("s3")
    s3.create_bucket(Bucket="assets")
    queue = "arn:aws:sqs:us-east-1:123456789012:jobs"
    theirs = {"Id": "theirs", "QueueArn": queue, "Events": ["s3:ObjectRemoved:*"]}
    s3.put_bucket_notification_configuration(
        Bucket="assets", NotificationConfiguration={"QueueConfigurations": [theirs]}
    )

    def live():
        return s3.get_bucket_notification_configuration(Bucket="assets")["QueueConfigurations"]

    ours = {"queue_arn": queue, "events": ["s3:ObjectCreated:*"]}
    graft.apply([cloud("events", "aws_s3_bucket_notification", bucket="assets", queue=ours)])
    assert len(live()) == 2 and theirs in live()
    graft.destroy()
    assert live() == [theirs]


def test_what_moves_to_another_type_or_inline_is_not_deleted(graft, aws, ec2):
    vpc, gateway, table = make_table(ec2)
    group = ec2.create_security_group(GroupName="web", Description="theirs", VpcId=vpc)["GroupId"]
    iam = aws.client("iam")
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST)
    document = '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}'
    policy = iam.create_policy(PolicyName="read", PolicyDocument=document)["Policy"]["Arn"]

    def ports(port):
        return {"from_port": port, "to_port": port}

    def old_rule(port, **peer):
        rule = {"security_group_id": group, "type": "ingress", "protocol": "tcp", **ports(port), **peer}
        return cloud(f"port{port}", "aws_security_group_rule", **rule)

    target = {"name": "web", "port": 80, "protocol": "HTTP", "vpc_id": vpc}
    before = [
        *(old_rule(port, cidr_blocks=["10.0.0.0/8"]) for port in (22, 23)),
        old_rule(80, self=True),
        cloud("route", "aws_route", route_table_id=table, destination_cidr_block="0.0.0.0/0", gateway_id=gateway),
        cloud("attached", "aws_iam_role_policy_attachment", role="app", policy_arn=policy),
        cloud("target", "aws_alb_target_group", **target),
    ]
    assert set(graft.apply(before).actions.values()) == {"create"}
    assert set(graft.plan(before).actions.values()) == {"none"}
    aws.calls.clear()
    new_rule = {"security_group_id": group, "ip_protocol": "6", **ports(22), "cidr_ipv4": "10.0.0.0/8"}
    route = {"cidr_block": "0.0.0.0/0", "gateway_id": gateway}
    result = graft.apply(
        [
            cloud("ssh", "aws_vpc_security_group_ingress_rule", **new_rule),
            cloud(
                "group",
                "aws_security_group",
                vpc_id=vpc,
                name="web",
                ingress={"protocol": "tcp", **ports(80), "self": True},
            ),
            cloud("table", "aws_route_table", vpc_id=vpc, tags={"Name": "public"}, route=route),
            cloud("role", "aws_iam_role", name="app", managed_policy_arns=[policy]),
            cloud("renamed", "aws_lb_target_group", **target),
        ]
    )
    assert [id for id, action in result.actions.items() if action == "delete"] == ["port23"]
    assert "ssh still names it" in result.rows["port22"]["reason"]
    assert aws.writes() == ["RevokeSecurityGroupIngress"]


@pytest.mark.parametrize("parents", ["named", "beside", "dropped"])
def test_what_moves_out_of_an_inline_set_is_not_removed(graft, aws, ec2, parents):
    vpc, gateway, table = make_table(ec2)
    group = ec2.create_security_group(GroupName="web", Description="theirs", VpcId=vpc)["GroupId"]

    def holders(ingress, route):
        return [
            cloud("group", "aws_security_group", vpc_id=vpc, name="web", ingress=ingress),
            cloud("table", "aws_route_table", vpc_id=vpc, tags={"Name": "public"}, route=route),
        ]

    def inline(port, **peer):
        return {"protocol": "tcp", "from_port": port, "to_port": port, **peer}

    def rule(port, **peer):
        fields = {"security_group_id": "${group.id}" if parents == "named" else group, "ip_protocol": "tcp", **peer}
        return cloud(f"port{port}", "aws_vpc_security_group_ingress_rule", from_port=port, to_port=port, **fields)

    rules = [inline(22, cidr_blocks=["10.0.0.0/8"]), inline(23, cidr_blocks=["10.0.0.0/8"]), inline(80, self=True)]
    graft.apply(holders(rules, [{"cidr_block": "0.0.0.0/0", "gateway_id": gateway}]))
    aws.calls.clear()
    route = {"route_table_id": "${table.id}" if parents == "named" else table, "gateway_id": gateway}
    moved = [
        *([] if parents == "dropped" else holders([], [])),
        rule(22, cidr_ipv4="10.0.0.0/8"),
        rule(80, referenced_security_group_id=group),
        cloud("route", "aws_route", destination_cidr_block="0.0.0.0/0", **route),
    ]
    planned = graft.plan(moved).rows
    assert [change["path"] for row in planned.values() for change in row["changes"]] == [
        'ingress["tcp 23 23 10.0.0.0/8"]'
    ]
    graft.apply(moved)
    assert aws.writes() == ["RevokeSecurityGroupIngress"]
    left = ec2.describe_security_groups(GroupIds=[group])["SecurityGroups"][0]["IpPermissions"]
    assert sorted(each["FromPort"] for each in left) == [22, 80] and "0.0.0.0/0" in routes_of(ec2, table)
    graft.plan(moved, "--detailed-exitcode")


def test_records_are_found_however_their_names_are_spelt(graft, aws):
    route53 = aws.client("route53")
    zone = route53.create_hosted_zone(Name="example.com", CallerReference="1")["HostedZone"]["Id"].rpartition("/")[2]
    names = {
        "short": "www",
        "long": "API.example.com.",
        "wild": "*.example.com",
        "apex": "example.com",
        "text": "_dmarc",
    }
    live = ["www.example.com", "api.example.com", r"\052.example.com", "example.com", "_dmarc.example.com"]
    values = {"Type": "A", "TTL": 60, "ResourceRecords": [{"Value": "192.0.2.1"}]}
    sets = [{"Name": name, **values} for name in live] + [
        {"Name": "w.example.com", "SetIdentifier": "a", "Weight": 1, **values}
    ]
    changes = [{"Action": "CREATE", "ResourceRecordSet": each} for each in sets]
    route53.change_resource_record_sets(HostedZoneId=zone, ChangeBatch={"Changes": changes})

    def record(id, name, **more):
        return cloud(id, "aws_route53_record", zone_id=zone, name=name, type="A", ttl=60, records=["192.0.2.1"], **more)

    source = [record(id, name) for id, name in names.items()]
    source += [record(id, "w", set_identifier=id, weighted_routing_policy={"weight": 1}) for id in "ab"]
    rows = graft.plan(source).rows
    assert {id: row["action"] for id, row in rows.items() if row["writes"]} == {"b": "create"}
    assert graft.apply([record("apex", "")]).actions == {"apex": "adopt"} and aws.writes() == []
    assert graft.plan([record("apex", "")], "--detailed-exitcode").actions == {"apex": "none"}


def test_a_parameters_plain_value_is_compared(graft, aws):
    ssm = aws.client("ssm")
    ssm.put_parameter(Name="mode", Type="String", Value="live")

    def apply(value):
        assert "warning" not in graft.apply([cloud("p", "aws_ssm_parameter", name="mode", insecure_value=value)]).err
        return ssm.get_parameter(Name="mode")["Parameter"]["Value"]

    assert (apply("live"), aws.writes()) == ("live", [])
    assert (apply("test"), aws.writes()) == ("test", ["PutParameter"])
