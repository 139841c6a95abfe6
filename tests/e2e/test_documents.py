"""Policies, rules, records and maps that several writers share."""

import json

import pytest
import yaml
from harness import cloud, config_map, kube, make_subnet, make_vpc, seed

ROOT = "arn:aws:iam::222222222222:root"


def statement(sid, action="s3:GetObject", **more):
    resource = f"arn:aws:s3:::shared/{sid}"
    return {"Sid": sid, "Effect": "Allow", "Principal": {"AWS": ROOT}, "Action": action, "Resource": resource, **more}


def policy(*statements):
    return json.dumps({"Version": "2012-10-17", "Statement": list(statements)})


def bucket_policy(*statements, id="p", **lifecycle):
    return cloud(id, "aws_s3_bucket_policy", bucket="shared", policy=policy(*statements)) | {"lifecycle": lifecycle}


class Bucket:
    def __init__(self, aws):
        self.s3 = aws.client("s3")
        self.s3.create_bucket(Bucket="shared")

    def put(self, *statements):
        self.s3.put_bucket_policy(Bucket="shared", Policy=policy(*statements))

    @property
    def statements(self):
        try:
            return json.loads(self.s3.get_bucket_policy(Bucket="shared")["Policy"])["Statement"]
        except self.s3.exceptions.ClientError:
            return None

    @property
    def sids(self):
        return sorted(each["Sid"] for each in self.statements)


@pytest.fixture
def bucket(aws):
    return Bucket(aws)


def test_statements_are_added_overwritten_and_given_back(graft, aws, bucket):
    theirs = [statement("same"), statement("taken", ["s3:PutObject"]), statement("other")]
    bucket.put(*theirs)
    respelt = statement("same", ["s3:GetObject"], Principal={"AWS": ["222222222222"]})
    notes = graft.apply([bucket_policy(respelt, statement("taken"), statement("new"))]).rows["p"]["notes"]
    assert bucket.statements == [theirs[0], statement("taken"), theirs[2], statement("new")]
    assert notes == ["1 other entry of policy is left as it is"]
    graft.destroy()
    assert bucket.statements == theirs


def test_a_created_policy_stays_for_foreign_statements_and_a_lost_write_is_made_again(graft, aws, bucket):
    graft.apply([bucket_policy(statement("a"), id="a")])
    undo = iter([True])
    aws.after = lambda call: (
        bucket.put(statement("a"), statement("theirs")) if call.method == "PUT" and next(undo, False) else None
    )
    graft.apply([bucket_policy(statement("a"), id="a"), bucket_policy(statement("b"), id="b")])
    assert bucket.sids == ["a", "b", "theirs"]
    assert set(graft.destroy().actions.values()) == {"release"}
    assert bucket.sids == ["theirs"]


def test_a_secrets_last_statement_takes_its_policy_along(graft, aws):
    secrets = aws.client("secretsmanager")
    secrets.create_secret(Name="app")
    graft.apply([cloud("s", "aws_secretsmanager_secret", name="app", policy=policy(statement("ours")))])
    assert "ours" in secrets.get_resource_policy(SecretId="app")["ResourcePolicy"]
    graft.destroy()
    assert "ResourcePolicy" not in secrets.get_resource_policy(SecretId="app")


def test_an_index_joins_a_table_and_leaves_it(graft, aws):
    db = aws.client("dynamodb")

    def key(name):
        return [{"AttributeName": name, "KeyType": "HASH"}]

    def live():
        indexes = db.describe_table(TableName="orders")["Table"]["GlobalSecondaryIndexes"]
        return sorted(each["IndexName"] for each in indexes)

    db.create_table(
        TableName="orders",
        BillingMode="PAY_PER_REQUEST",
        KeySchema=key("id"),
        AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in ("id", "a")],
        GlobalSecondaryIndexes=[
            {"IndexName": "theirs", "KeySchema": key("a"), "Projection": {"ProjectionType": "ALL"}}
        ],
    )
    index = {"name": "ours", "hash_key": "b", "projection_type": "ALL"}
    source = [
        cloud(
            "t",
            "aws_dynamodb_table",
            name="orders",
            attribute=[{"name": "b", "type": "S"}],
            global_secondary_index=[index],
        )
    ]
    graft.apply(source)
    assert live() == ["ours", "theirs"]
    assert graft.plan(source, "--detailed-exitcode").rows["t"]["notes"] == []
    graft.destroy()
    assert live() == ["theirs"]


def test_a_modules_statement_may_name_what_the_module_makes(graft, aws, bucket):
    bucket.put(statement("theirs"))
    text = """
      resource "aws_iam_user" "reader" { name = "reader" }
      resource "aws_s3_bucket_policy" "it" {
        bucket = "shared"
        policy = jsonencode({Version = "2012-10-17", Statement = [{Sid = "ours", Effect = "Allow",
          Principal = {AWS = aws_iam_user.reader.arn}, Action = "s3:GetObject", Resource = "arn:aws:s3:::shared/*"}]})
      }"""
    source = [{"id": "m", "module": {"inline": text}}]
    graft.apply(source)
    assert bucket.sids == ["ours", "theirs"]
    graft.destroy()
    assert bucket.statements == [statement("theirs")]


def test_a_listener_rule_of_another_team_is_a_conflict(graft, aws, ec2):
    elb, vpc = aws.client("elbv2"), make_vpc(ec2)
    balancer = elb.create_load_balancer(Name="web", Subnets=[make_subnet(ec2, vpc, index) for index in (0, 1)])
    answer = [{"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404", "ContentType": "text/plain"}}]
    listener = elb.create_listener(
        LoadBalancerArn=balancer["LoadBalancers"][0]["LoadBalancerArn"], Protocol="HTTP", Port=80, DefaultActions=answer
    )["Listeners"][0]["ListenerArn"]
    theirs = [{"Field": "path-pattern", "PathPatternConfig": {"Values": ["/theirs"]}}]
    elb.create_rule(ListenerArn=listener, Priority=10, Conditions=theirs, Actions=answer)

    def rule(path):
        condition = {"path_pattern": {"values": [path]}}
        return cloud("r", "aws_lb_listener_rule", listener_arn=listener, priority=10, condition=condition)

    assert "someone else's" in graft.plan([rule("/ours")], code=1).err
    assert graft.plan([rule("/theirs")]).actions == {"r": "adopt"}


def test_aws_auth_keeps_its_text_and_outlives_the_stack_that_made_it(graft, cluster):
    def auth(text):
        return config_map("aws-auth", "kube-system", mapRoles=text)

    def live():
        return cluster.get("cm", "aws-auth", "kube-system")["data"]["mapRoles"]

    ours = yaml.safe_dump([{"rolearn": "admins", "username": "admin"}])
    theirs = "# the nodes\n- username: system:node:{{EC2PrivateDNSName}}\n  rolearn: 'nodes'\n"
    graft.apply([auth(ours)])
    seed(cluster, auth("- a: ["))
    assert "the live data.mapRoles cannot be read as YAML" in graft.apply([auth(ours)], code=1).err
    seed(cluster, auth(theirs))
    graft.apply([auth(ours)])
    assert live() == theirs + ours
    graft.plan([auth(ours)], "--detailed-exitcode")
    graft.destroy()
    assert live() == theirs
    cluster.kubectl("delete", "cm", "aws-auth", "-n", "kube-system")


def test_a_stack_describes_texts_of_its_own(graft, aws, cluster, ns):
    ssm = aws.client("ssm")
    ssm.put_parameter(Name="flags", Type="String", Value='{ "theirs": true }')
    theirs = "every: 5s # often\njobs:\n- name: theirs\n"
    seed(cluster, config_map("jobs", ns, config=theirs))
    catalog = {
        "aws_ssm_parameter": {"entries": {"insecure_value": {"codec": "json"}}},
        f"ConfigMap {ns}/jobs": {"entries": {"data.config": {"codec": "yaml", "at": "jobs", "key": ["name"]}}},
    }

    def live():
        return ssm.get_parameter(Name="flags")["Parameter"]["Value"], cluster.get("cm", "jobs", ns)["data"]["config"]

    flags = cloud("flags", "aws_ssm_parameter", name="flags", insecure_value='{"ours": 1}')
    graft.apply(
        graft.stack(flags, kube("jobs", config_map("jobs", ns, config="jobs: [{name: ours}]")), catalog=catalog)
    )
    assert live() == ('{ "theirs": true, "ours":1 }', theirs + "- name: ours\n")
    graft.destroy()
    assert live() == ('{ "theirs": true }', theirs)
