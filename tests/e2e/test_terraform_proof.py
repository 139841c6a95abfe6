"""A module's parts are created only after a look, and deleted only on proof, as resources are."""

import json
import os
import signal

import pytest
from harness import TRUST, cloud, make_subnet, make_vpc
from terraform_tools import changes

POSTGRES = 'terraform {\n required_providers {\n postgresql = { source = "hashicorp/postgresql" }\n }\n}\n'


@pytest.fixture(autouse=True)
def quick_provider(graft):
    graft.env["GOGC"] = "400"  # as in test_terraform_adoption.py


def local(graft, text, **more):
    graft.write("m/main.tf", text)
    return {"id": "m", "module": {"source": "./m"}, **more}


def origins(graft):
    (row,) = (
        row for row in graft.run("status", "--stack", graft.name, "-o", "json").json["resources"] if "parts" in row
    )
    return {part["id"].removeprefix("m/"): part["origin"] for part in row["parts"]}


def test_a_database_keeps_its_owner_and_a_schema_that_was_there_stays(graft, postgres, other_postgres):
    postgres.sql("create schema inherited; create table inherited.orders as select 7 as n")
    text = """
    resource "postgresql_role" "owner" { name = "m_owner" }
    resource "postgresql_role" "spare" { name = "m_spare" }
    resource "postgresql_database" "shop" {
      name  = "m_shop"
      owner = postgresql_role.owner.name
    }
    resource "postgresql_schema" "old" {
      name         = "inherited"
      drop_cascade = true
    }
    """
    module = local(graft, POSTGRES + text, target="server")
    graft.apply(graft.stack(module, targets={"server": postgres.target}))
    assert origins(graft)["postgresql_schema.old"] == "adopted" and origins(graft)["postgresql_role.spare"] == "created"

    moved = graft.apply(graft.stack(module, targets={"server": other_postgres.target}), code=1)
    assert "graft forget" in moved.err and other_postgres.sql("select 1 from pg_roles where rolname = 'm_spare'") == ""

    graft.destroy()
    assert postgres.sql("select rolname from pg_roles where rolname like 'm\\_%'") == "m_owner"
    assert postgres.sql("select count(*) from pg_database where datname = 'm_shop'") == "1"
    assert postgres.sql("select n from inherited.orders") == "7"


def test_what_was_there_or_got_there_first_and_what_a_bucket_needs_outlive_destroy(graft, aws):
    iam, sns = aws.client("iam"), aws.client("sns")
    sns.create_topic(Name="records-events")

    def get_there_first(call):
        if call.action == "CreateRole" and not iam.list_roles()["Roles"]:
            iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST)

    deny = {"Effect": "Deny", "Principal": "*", "Action": "s3:DeleteObject", "Resource": "arn:aws:s3:::records/*"}
    text = f"""
    resource "aws_s3_bucket" "records" {{ bucket = "records" }}
    resource "aws_s3_bucket_policy" "records" {{
      bucket = aws_s3_bucket.records.id
      policy = {json.dumps(json.dumps({"Version": "2012-10-17", "Statement": [deny]}))}
    }}
    resource "aws_sns_topic" "events" {{ name = "${{aws_s3_bucket.records.id}}-events" }}
    resource "aws_sns_topic" "own" {{ name = "records" }}
    resource "aws_iam_role" "app" {{
      name               = "app"
      assume_role_policy = {json.dumps(TRUST)}
    }}
    """
    aws.before = get_there_first
    assert "EntityAlreadyExists" in graft.apply([local(graft, text)], code=1).err
    graft.apply([local(graft, text)])
    notes = {path: change["note"] for path, change in changes(graft.destroy()).items()}
    assert "it configures m/aws_s3_bucket.records" in notes["aws_s3_bucket_policy.records"]
    assert "s3:DeleteObject" in aws.client("s3").get_bucket_policy(Bucket="records")["Policy"]
    assert [topic["TopicArn"].split(":")[-1] for topic in sns.list_topics()["Topics"]] == ["records-events"]
    assert [role["RoleName"] for role in iam.list_roles()["Roles"]] == ["app"]


def test_a_group_is_finished_after_a_kill_and_keeps_the_rules_that_others_hold(graft, aws, ec2):
    vpc = make_vpc(ec2)

    def group(*ports):
        rule = 'ingress {{\n protocol = "tcp"\n from_port = {0}\n to_port = {0}\n cidr_blocks = ["10.0.0.0/8"]\n}}\n'
        rules = "".join(map(rule.format, ports))
        return local(graft, f'resource "aws_security_group" "web" {{\n name = "web"\n vpc_id = "{vpc}"\n{rules}}}\n')

    def live():
        (found,) = ec2.describe_security_groups(Filters=[{"Name": "group-name", "Values": ["web"]}])["SecurityGroups"]
        return found

    aws.after = lambda call: call.action == "CreateSecurityGroup" and os.killpg(process.pid, signal.SIGKILL)
    process = graft.start("apply", *graft.input([group(22, 80)]), "--yes")
    assert process.wait(400) == -signal.SIGKILL
    aws.after = lambda _: None
    graft.apply([group(22, 80)])
    assert live()["IpPermissionsEgress"] == [] and origins(graft) == {"aws_security_group.web": "created"}

    id = live()["GroupId"]
    ec2.authorize_security_group_ingress(GroupId=id, IpProtocol="tcp", FromPort=9, ToPort=9, CidrIp="192.0.2.0/24")
    ssh = {"security_group_id": id, "ip_protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_ipv4": "10.0.0.0/8"}
    graft.apply([group(443), cloud("ssh", "aws_vpc_security_group_ingress_rule", **ssh) | {"dependsOn": ["m"]}])
    assert sorted(rule["FromPort"] for rule in live()["IpPermissions"]) == [9, 22, 443]


def test_a_key_may_not_lead_to_another_object_and_a_pointer_is_turned_back(graft, aws, ec2):
    vpc = make_vpc(ec2, Name="staging")
    make_vpc(ec2, Name="prod")
    subnet = make_subnet(ec2, vpc, 0)
    theirs = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    ec2.associate_route_table(RouteTableId=theirs, SubnetId=subnet)
    text = f"""
    resource "aws_vpc" "it" {{
      cidr_block = "10.0.0.0/16"
      tags       = {{ Name = "staging" }}
    }}
    resource "aws_route_table" "own" {{
      vpc_id = "{vpc}"
      tags   = {{ Name = "own" }}
    }}
    resource "aws_route_table_association" "it" {{
      subnet_id      = "{subnet}"
      route_table_id = aws_route_table.own.id
    }}
    """
    graft.apply([local(graft, text)])
    assert "another object" in graft.plan([local(graft, text.replace("staging", "prod"))], code=1).err
    graft.destroy()
    (table,) = ec2.describe_route_tables(Filters=[{"Name": "association.subnet-id", "Values": [subnet]}])["RouteTables"]
    assert table["RouteTableId"] == theirs
