"""graft generate: a Stack from what is live, or from a Terraform state, that adopts with no write."""

import functools
import json
import re
import subprocess

import boto3
import pytest
import yaml
from estate import DECLARED, Gaps, log_bucket, seed
from harness import DENIED, ROOT, TRUST, make_subnet, make_vpc, subnets, tag_list, tags, vpcs

from sandbox import BIN, REGION


def generate(graft, *args, code=0, stdin=""):
    return graft.run("generate", "--stack", graft.name, *args, code=code, stdin=stdin)


def resources_in(result):
    return {resource["id"]: resource for resource in yaml.safe_load(result.out)["spec"]["resources"]}


def assert_adopts_with_no_write(graft, aws, result):
    applied = graft.apply(result.out)
    assert applied.actions == dict.fromkeys(resources_in(result), "adopt")
    assert aws.writes() == []
    return applied


def make_group(ec2, vpc, name, **labels):
    group = ec2.create_security_group(GroupName=name, Description=name, VpcId=vpc)["GroupId"]
    if labels:
        ec2.create_tags(Resources=[group], Tags=tag_list(labels))
    return group


def allow(ec2, group, port, *, cidr=None, peer=None):
    source = {"IpRanges": [{"CidrIp": cidr}]} if cidr else {"UserIdGroupPairs": [{"GroupId": peer}]}
    rule = {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, **source}
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[rule])


def test_a_network_is_short_and_builds_itself_again(graft, aws, ec2):
    vpc = make_vpc(ec2, Name="prod", env="prod", note="costs ${HOME}", **{"graft-id": "old:vpc"})
    ec2.modify_vpc_attribute(VpcId=vpc, EnableDnsSupport={"Value": False})
    make_subnet(ec2, vpc, 0, env="prod")
    make_subnet(ec2, make_vpc(ec2, Name="test", env="test"), 1)

    result = generate(graft, "--type", "aws_subnet", "aws_vpc", "--tag", "env=prod")
    assert yaml.safe_load(result.out)["spec"] == yaml.safe_load("""
        targets:
          aws: {provider: aws, account: "123456789012", config: {region: us-east-1}}
        resources:
          - id: vpc_prod
            type: aws_vpc
            target: aws
            fields:
              cidr_block: 10.0.0.0/16
              enable_dns_support: false
              tags: {Name: prod, env: prod, note: 'costs ${"${"}HOME}'}
          - id: subnet_prod_10_0_0_0_24
            type: aws_subnet
            target: aws
            fields:
              vpc_id: ${vpc_prod.id}
              cidr_block: 10.0.0.0/24
              availability_zone: us-east-1a
              tags: {env: prod}
    """)
    assert result.err == ""
    assert_adopts_with_no_write(graft, aws, result)

    aws.reset()
    assert set(graft.apply(result.out, "--ledger", "new").actions.values()) == {"create"}
    assert tags(vpcs(ec2)[0])["note"] == "costs ${HOME}" and subnets(ec2)[0]["VpcId"] == vpcs(ec2)[0]["VpcId"]


def test_namesakes_are_named_by_id_and_groups_may_refer_to_each_other(graft, aws, ec2):
    twins = {make_vpc(ec2, Name="same"), make_vpc(ec2, Name="same")}
    web, db = make_group(ec2, min(twins), "web"), make_group(ec2, min(twins), "db")
    allow(ec2, web, 443, peer=db)
    allow(ec2, db, 5432, peer=web)

    result = generate(graft, "--type", "aws_vpc", "--type", "aws_security_group")
    made = resources_in(result)
    assert made.keys() == {"vpc_same", "vpc_same_2", "security_group_web", "security_group_db"}
    assert {made[id]["find"]["id"] for id in ("vpc_same", "vpc_same_2")} == twins
    assert made["security_group_db"]["fields"]["ingress"][0]["security_groups"] == ["${security_group_web.id}"]
    assert made["security_group_web"]["fields"]["ingress"][0]["security_groups"] == [db]
    assert_adopts_with_no_write(graft, aws, result)


def test_parts_follow_their_parents_tags_and_are_declared_once(graft, aws, ec2):
    vpc = make_vpc(ec2)
    allow(ec2, make_group(ec2, vpc, "web", env="prod"), 443, cidr="10.1.0.0/16")
    allow(ec2, make_group(ec2, vpc, "other"), 22, cidr="10.2.0.0/16")

    result = generate(graft, "--type", "aws_security_group", "aws_vpc_security_group_ingress_rule", "--tag", "env=prod")
    group, rule = (resource["fields"] for resource in resources_in(result).values())
    assert "ingress" not in group and "egress" in group and group["vpc_id"] == vpc
    assert (rule["security_group_id"], rule["to_port"]) == ("${security_group_web.id}", 443)
    assert_adopts_with_no_write(graft, aws, result)


def types_under(heading):
    """The types in a row of the manual's table."""
    row = re.search(rf"^\| {heading} \|(.*)", (ROOT / "docs/generate.md").read_text(), re.MULTILINE)[1]
    return set(re.findall(r"`(aws_\w+)`", row))


def test_every_aws_type_that_the_manual_does_not_except_is_listed(graft, aws):
    aws.before = Gaps()
    session = boto3.Session("test", "test", region_name=REGION)
    log_bucket(aws.client("s3"))
    seed(functools.cache(lambda service: session.client(service, endpoint_url=aws.url)))
    aws.calls.clear()
    excepted = types_under("Only with `--tag`") | types_under("Not at all")
    types = {resource["type"] for resource in DECLARED if not resource["type"].startswith("aws_alb")} - excepted

    result = generate(graft, "--type", *sorted(types))
    assert {resource["type"] for resource in resources_in(result).values()} == types
    assert set(graft.plan(result.out, "--detailed-exitcode").actions.values()) == {"adopt"} and aws.writes() == []

    tagged = generate(graft, "--type", *types_under("Only with `--tag`"), "--tag", "owner=other-tool")
    assert resources_in(tagged).keys() >= {"vpc_dhcp_options_prod", "ec2_transit_gateway_hub"}


def test_a_rule_for_all_ports_can_be_made_again(graft, aws, ec2):
    acl = ec2.create_network_acl(VpcId=make_vpc(ec2, Name="prod"))["NetworkAcl"]["NetworkAclId"]
    ec2.create_tags(Resources=[acl], Tags=tag_list({"Name": "edge"}))
    rule = {"RuleNumber": 10, "Protocol": "-1", "RuleAction": "allow", "Egress": True, "CidrBlock": "10.0.0.0/8"}
    ec2.create_network_acl_entry(NetworkAclId=acl, **rule)
    result = generate(graft, "--type", "aws_vpc", "aws_network_acl")
    aws.reset()
    assert graft.apply(result.out).actions == {"vpc_prod": "create", "network_acl_edge": "create"}


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "either --type or --from-state"),
        (["--type", "aws_vpc", "--from-state", "x"], "either --type or --from-state"),
        (["--from-state", "x", "--tag", "a=b"], "--tag goes with --type"),
        (["--from-state", "missing.tfstate"], "missing.tfstate"),
        (["--type", "aws_vpc", "--tag", "env"], "KEY=VALUE"),
        (["--type", "aws_vpcc"], 'did you mean "aws_vpc"'),
        (["--type", "random_id"], "nothing to list"),
        (["--type", "aws_iam_account_alias"], "aws_iam_account_alias cannot be listed"),
        (["--type", "aws_security_group_rule"], "use aws_vpc_security_group_ingress_rule"),
        (["--type", "aws_kms_alias", "--tag", "a=b"], "has no tags"),
        (["--type", "aws_vpc", "--tag", "a=b"], "there is no aws_vpc with those tags"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(graft, args, message):
    result = generate(graft, *args, code=1)
    assert message in result.err and result.out == ""


def test_a_denied_read_gives_no_stack(graft, aws, ec2):
    make_subnet(ec2, make_vpc(ec2, Name="prod"), 0)
    aws.before = lambda call: DENIED if call.action == "DescribeSubnets" else None
    result = generate(graft, "--type", "aws_vpc", "aws_subnet", code=1)
    assert "DescribeSubnets" in result.err and result.out == ""


PROVIDERS = """
terraform {
  required_providers {
    aws    = { source = "hashicorp/aws" }
    random = { source = "hashicorp/random" }
  }
}
resource "random_password" "token" { length = 24 }
"""
ROOT_MODULE = """
variable "canary" {
  default   = "canary-from-a-variable"
  sensitive = true
}
module "net" {
  source   = "./net"
  for_each = toset(["eu[1]"])
}
data "aws_caller_identity" "me" {}
resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = module.net["eu[1]"].vpc_id
  tags   = { team = "net", key = var.canary }
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }
}
resource "aws_ssm_parameter" "token" {
  name  = "/app/token"
  type  = "SecureString"
  value = random_password.token.result
}
resource "aws_ecr_repository" "far" {
  name         = "far"
  region       = "eu-west-1"
  force_delete = true
}
resource "aws_iam_role" "gone" {
  name               = "gone"
  assume_role_policy = %s
}
output "vpc_id" { value = module.net["eu[1]"].vpc_id }
output "token" {
  value     = random_password.token.result
  sensitive = true
}
"""
NET_MODULE = """
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "prod", tier = "old" }
}
resource "aws_subnet" "zone" {
  count      = 2
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}
output "vpc_id" { value = aws_vpc.main.id }
"""


def tofu(graft, *args):
    done = subprocess.run(
        [BIN / "tofu", *args], cwd=graft.folder / "tf", env=graft.env, text=True, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_state_is_handed_over(graft, aws, ec2):
    graft.write("tf/main.tf", PROVIDERS + ROOT_MODULE % json.dumps(TRUST))
    graft.write("tf/net/main.tf", NET_MODULE)
    tofu(graft, "init")
    tofu(graft, "apply", "-auto-approve")
    state = (graft.folder / "tf/terraform.tfstate").read_text()
    outputs = {name: output["value"] for name, output in json.loads(state)["outputs"].items()}
    ec2.create_tags(Resources=[outputs["vpc_id"]], Tags=tag_list({"owner": "other-tool", "tier": "new"}))
    (group,) = ec2.describe_security_groups(Filters=[{"Name": "group-name", "Values": ["web"]}])["SecurityGroups"]
    allow(ec2, group["GroupId"], 443, cidr="10.9.0.0/16")
    aws.client("iam").delete_role(RoleName="gone")
    aws.calls.clear()

    result = generate(graft, "--from-state", "-", stdin=state)
    made = {id: resource["fields"] for id, resource in resources_in(result).items()}
    assert made.keys() == {
        "vpc_net_eu_1_main",
        "subnet_net_eu_1_zone_0",
        "subnet_net_eu_1_zone_1",
        "security_group_web",
        "ssm_parameter_token",
        "ecr_repository_far",
    }
    assert made["vpc_net_eu_1_main"]["tags"] == {"Name": "prod", "tier": "new"}
    web = made["security_group_web"]
    assert (web["vpc_id"], web["tags"]) == ("${vpc_net_eu_1_main.id}", {"team": "net"})
    assert [rule["cidr_blocks"] for rule in web["ingress"]] == [["10.1.0.0/16"]]
    assert made["ecr_repository_far"]["force_delete"] is True
    assert "canary" not in result.text and outputs["token"] not in result.text
    for warning in ["tags.key is secret", "in tags.tier", "aws_iam_role.gone is left out", "random_password.token is"]:
        assert warning in result.err
    assert assert_adopts_with_no_write(graft, aws, result).json["outputs"] == {"vpc_id": outputs["vpc_id"]}

    graft.write("tf/main.tf", PROVIDERS + result.err)
    tofu(graft, "apply", "-auto-approve")
    assert tofu(graft, "state", "list").split() == ["random_password.token"] and aws.writes() == []


def state_of(type, name, /, **attributes):
    resource = {"mode": "managed", "type": type, "name": name, "instances": [{"attributes": attributes}]}
    return json.dumps({"version": 4, "terraform_version": "1.5.7", "resources": [resource]})


def test_a_namesake_in_another_account_is_not_taken_for_the_states(graft, aws):
    aws.client("iam").create_role(RoleName="eks", AssumeRolePolicyDocument=TRUST)
    state = state_of("aws_iam_role", "eks", id="eks", name="eks", arn="arn:aws:iam::222222222222:role/eks")
    result = generate(graft, "--from-state", "-", stdin=state, code=1)
    assert "it is in account 222222222222" in result.err and "removed {" not in result.err


def test_an_old_states_database_keeps_its_password_to_itself(graft, aws):
    password, copy = "canary-password", {"note": "it is canary-password", "team": "db"}
    size = {"Engine": "postgres", "DBInstanceClass": "db.t3.micro", "AllocatedStorage": 20}
    aws.client("rds").create_db_instance(DBInstanceIdentifier="orders", Tags=tag_list(copy), **size)
    state = state_of("aws_db_instance", "main", id="db-0A1", identifier="orders", password=password, tags=copy)
    result = generate(graft, "--from-state", "-", stdin=state)
    assert password not in result.text and "password, tags.note are secret" in result.err
    assert resources_in(result)["db_instance_main"]["fields"]["tags"] == {"team": "db"}
    assert_adopts_with_no_write(graft, aws, result)


def test_what_no_provider_serves_stays_with_terraform(graft, aws, ec2):
    state = json.loads(state_of("aws_vpc", "main", id=make_vpc(ec2, Name="prod"), tags={"Name": "prod"}))
    for type in ("aws_retired_thing", "terraform_data"):
        state["resources"] += json.loads(state_of(type, "old", id="1"))["resources"]
    result = generate(graft, "--from-state", "-", stdin=json.dumps(state))
    assert list(resources_in(result)) == ["vpc_main"] and result.err.count(".old is left out") == 2
    assert re.findall(r"from = (.*)", result.err) == ["aws_vpc.main"]


def test_a_damaged_state_names_the_cause(graft):
    graft.write("cut.tfstate", state_of("aws_vpc", "main", id="vpc-1")[:-9])
    assert "cut.tfstate is cut off" in generate(graft, "--from-state", "cut.tfstate", code=1).err
