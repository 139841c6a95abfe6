"""What a look shows, what a create proves, and which objects are one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import TRUST, cloud, lose_reply, make_vpc, on_call, tag_list, tags, vpcs
from strangers import PATTERN, QUEUE, READ

FRESH = {"lifecycle": {"adopt": False}}
OWNED = {"lifecycle": {"delete": "always"}}


def origins(graft):
    rows = graft.run("status", "--stack", graft.name, "-o", "json").rows
    return {id: row["origin"] for id, row in rows.items()}


def deletes(aws):
    return [action for action in aws.writes() if action.lower().startswith("delete")]


def rule_on(bus, id="rule"):
    return cloud(id, "aws_cloudwatch_event_rule", name="paid", event_bus_name=bus, event_pattern=PATTERN)


def test_what_a_general_look_finds_again_counts_as_created(graft, aws):
    iam, topic = aws.client("iam"), aws.client("sns").create_topic(Name="alerts")["TopicArn"]
    iam.create_group(GroupName="staff")
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST)
    source = [
        cloud("cluster", "aws_ecs_cluster", name="orders"),
        cloud("bus", "aws_cloudwatch_event_bus", name="orders"),
        rule_on("${bus.name}"),
        cloud("policy", "aws_iam_group_policy", group="staff", name="read", policy=READ),
        cloud("feed", "aws_sns_topic_subscription", topic_arn=topic, protocol="sqs", endpoint=QUEUE),
        cloud("api", "aws_apigatewayv2_api", name="orders", protocol_type="HTTP"),
        cloud("unnamed", "aws_iam_role_policy", role="app", policy=READ) | FRESH,
    ]
    assert set(graft.apply(source).actions.values()) == {"create"} and deletes(aws) == []
    assert set(origins(graft).values()) == {"created"}
    assert set(graft.apply(source).actions.values()) == {"none"}
    assert graft.destroy().actions == {each["id"]: "delete" for each in source} | {"cluster": "abandon"}


def test_what_no_look_finds_is_refused_or_unproven(graft, aws):
    aws.client("iam").create_user(UserName="ci")
    target = cloud("target", "aws_iam_user_ssh_key", username="ci", encoding="SSH", public_key="ssh-rsa AAAA")
    assert "may overwrite" in graft.plan([target], code=1).text
    assert "not looked for" in graft.apply([target | FRESH]).rows["target"]["reason"]
    assert graft.destroy().actions == {"target": "abandon"}


def test_namesakes_in_two_parents_are_two_objects(graft, aws):
    events, api = aws.client("events"), aws.client("apigatewayv2")
    events.create_event_bus(Name="orders")
    events.put_rule(Name="paid", EventPattern=PATTERN, Description="theirs")
    apis = {id: api.create_api(Name=id, ProtocolType="HTTP")["ApiId"] for id in "ab"}
    source = [rule_on("default", "theirs"), rule_on("orders", "ours")]
    source += [cloud(id, "aws_apigatewayv2_stage", api_id=apis[id], name="live") for id in "ab"]
    assert graft.apply(source).actions == {"theirs": "adopt", "ours": "create", "a": "create", "b": "create"}
    assert set(graft.apply(source).actions.values()) == {"none"}
    graft.destroy()
    assert [len(events.list_rules(EventBusName=bus)["Rules"]) for bus in ("default", "orders")] == [1, 0]


def test_an_object_is_the_same_by_its_name_and_by_its_arn(graft, aws):
    bus = cloud("bus", "aws_cloudwatch_event_bus", name="orders")
    graft.apply([bus])
    arn = aws.client("events").describe_event_bus(Name="orders")["Arn"]
    graft.apply([bus | {"id": "renamed", "find": {"id": arn}}])
    assert deletes(aws) == [] and origins(graft) == {"renamed": "created"}


def test_an_object_that_cannot_be_read_is_not_made_again(graft, aws):
    aws.client("events").create_event_bus(Name="orders")
    broken = (400, b'{"__type": "InternalException", "message": "no"}')
    aws.before = lambda call: broken if call.action == "DescribeEventBus" and b'"orders"' in call.body else None
    assert "InternalException" in graft.apply([cloud("bus", "aws_cloudwatch_event_bus", name="orders")], code=1).text
    assert aws.writes() == []


def test_the_default_vpc_and_subnet_are_adopted_and_keep_foreign_tags(graft, aws, ec2):
    (vpc,) = (each["VpcId"] for each in ec2.describe_vpcs()["Vpcs"])
    ec2.create_tags(Resources=[vpc], Tags=tag_list({"owner": "theirs"}))
    source = [
        cloud("vpc", "aws_default_vpc", tags={"team": "net"}),
        cloud("subnet", "aws_default_subnet", availability_zone="us-east-1a"),
    ]
    assert set(graft.apply(source).actions.values()) == {"adopt"}
    assert tags(ec2.describe_vpcs()["Vpcs"][0]) == {"owner": "theirs", "team": "net"}
    assert set(graft.destroy().actions.values()) == {"release"}


@pytest.fixture
def health_check_index(graft, aws):
    """The tagging API as AWS has it: health checks are listed in us-east-1 only, and for a while after their delete."""
    dns, seen = aws.client("route53"), {}

    class Index(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            wanted = {each["Key"]: each["Values"][0] for each in request["TagFilters"]}
            for id in (check["Id"] for check in dns.list_health_checks()["HealthChecks"]):
                seen[id] = dns.list_tags_for_resource(ResourceType="healthcheck", ResourceId=id)["ResourceTagSet"][
                    "Tags"
                ]
            listed = seen if "/us-east-1/" in self.headers["Authorization"] else {}
            found = [
                {"ResourceARN": f"arn:aws:route53:::healthcheck/{id}", "Tags": held}
                for id, held in listed.items()
                if all(tag in held for tag in tag_list(wanted))
            ]
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(json.dumps({"ResourceTagMappingList": found}).encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Index)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    graft.env["AWS_ENDPOINT_URL_RESOURCE_GROUPS_TAGGING_API"] = f"http://127.0.0.1:{server.server_port}"
    yield
    server.shutdown()
    server.server_close()


def test_the_tagging_api_is_asked_where_it_knows_and_is_no_evidence(graft, aws, health_check_index):
    graft.env["AWS_REGION"] = "eu-west-1"
    source = [cloud("check", "aws_route53_health_check", type="HTTP", fqdn="shop.example", port=80)]
    # With Route 53's own list empty, only the tagging API can find it.
    empty = (200, b"<ListHealthChecksResponse><HealthChecks/></ListHealthChecksResponse>")
    aws.before = lambda call: empty if call.path.endswith("/healthcheck") and not call.is_write else None
    row = graft.apply(source).rows["check"]
    assert (row["action"], row["reason"]) == ("create", "it does not exist")
    assert graft.plan(source, "--ledger", "another").actions == {"check": "adopt"}
    assert graft.destroy().actions == {"check": "delete"}
    assert graft.apply(source).actions == {"check": "create"}


def test_a_key_that_the_list_drops_is_not_made_again(graft, aws):
    aws.client("kms").create_key(Description="orders")
    denied = (400, b'{"__type": "AccessDeniedException", "message": "no"}')
    aws.before = lambda call: denied if call.action == "GetKeyPolicy" else None
    assert "GetKeyPolicy" in graft.plan([cloud("key", "aws_kms_key", description="orders")], code=1).text


def test_a_name_that_was_taken_in_between_is_adopted(graft, aws):
    iam = aws.client("iam")
    aws.before = on_call("CreateUser", [lambda: iam.create_user(UserName="app") and None])
    graft.apply([cloud("user", "aws_iam_user", name="app")])
    assert graft.destroy().actions == {"user": "release"}


def test_a_refused_retry_keeps_what_carries_the_token(graft, aws, ec2):
    aws.after = on_call("CreateSecurityGroup", [lose_reply])
    graft.apply([cloud("group", "aws_security_group", name="db", vpc_id=make_vpc(ec2))])
    (group,) = ec2.describe_security_groups(Filters=[{"Name": "group-name", "Values": ["db"]}])["SecurityGroups"]
    assert group["IpPermissionsEgress"] == [] and origins(graft) == {"group": "created"}


@pytest.mark.parametrize("is_created", [False, True])
def test_a_name_tag_that_leads_to_another_object_is_an_error(graft, aws, ec2, is_created):
    def named(name):
        return [cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": name})]

    theirs = make_vpc(ec2, Name="prod")
    if not is_created:
        make_vpc(ec2, Name="staging")
    graft.apply(named("staging"))
    assert theirs in graft.apply(named("prod"), code=1).text
    assert graft.apply(named("test")).actions == {"vpc": "update"}
    assert sorted(tags(vpc)["Name"] for vpc in vpcs(ec2)) == ["prod", "test"]


def test_a_secret_that_awaits_deletion_is_named_by_the_plan(graft, aws):
    source = [cloud("secret", "aws_secretsmanager_secret", name="app") | OWNED]
    graft.apply(source)
    graft.destroy()
    assert "restore-secret --secret-id app" in graft.plan(source, code=1).text
    aws.client("secretsmanager").restore_secret(SecretId="app")
    assert graft.apply(source).actions == {"secret": "adopt"}


def test_a_name_that_reads_like_an_absence_is_only_a_name(graft, aws):
    refused = (400, b'{"__type": "InvalidAddress", "message": "no"}')
    aws.before = lambda call: refused if call.action == "GetQueueUrl" else None
    assert "InvalidAddress" in graft.plan([cloud("queue", "aws_sqs_queue", name="NonExistentQueue")], code=1).text
