"""What published modules do and test modules do not: prefixes, null arguments, lists under `count`, random names."""

import json
import zipfile

import pytest
import yaml
from harness import DENIED, TRUST, make_subnet, make_vpc, subnets, tag_list
from terraform_tools import changes, tofu_apply

from sandbox import eventually

ENDING = "2024010100000000000000000"


def local(graft, text, lifecycle=None, **body):
    graft.write("m/main.tf", text)
    return [{"id": "m", "module": {"source": "./m", **body}, "lifecycle": lifecycle or {}}]


def parts(result):
    return {part["id"].removeprefix("m/"): part for part in result.rows["m"]["parts"]}


def actions(result):
    return {address: part["action"] for address, part in parts(result).items()}


def pasted(result):
    return yaml.safe_load(result.rows["m"]["error"].partition("\n  imports:\n")[2])


def test_each_listener_leads_to_its_own_group_among_namesakes_and_a_lost_one_is_made(graft, aws, ec2):
    vpc, elb = make_vpc(ec2), aws.client("elbv2")
    zones = [make_subnet(ec2, vpc, index) for index in range(2)]
    balancer = elb.create_load_balancer(Name="web", Subnets=zones)["LoadBalancers"][0]["LoadBalancerArn"]
    groups = {}
    for number, port in enumerate((82, 81)):
        group = elb.create_target_group(Name=f"app{ENDING}{number}", Protocol="HTTP", Port=80, VpcId=vpc)
        groups[port] = group["TargetGroups"][0]["TargetGroupArn"]
        forward = [{"Type": "forward", "TargetGroupArn": groups[port]}]
        elb.create_listener(LoadBalancerArn=balancer, Protocol="HTTP", Port=port, DefaultActions=forward)
    text = f"""
        variable "fixed" {{ default = false }}
        resource "aws_lb_target_group" "app" {{
          count       = 3
          name        = var.fixed ? "app" : null
          name_prefix = var.fixed ? null : "app"
          protocol    = "HTTP"
          port        = 80
          vpc_id      = "{vpc}"
        }}
        resource "aws_lb_listener" "http" {{
          count             = 3
          load_balancer_arn = "{balancer}"
          protocol          = "HTTP"
          port              = 80 + count.index
          default_action {{
            type             = "forward"
            target_group_arn = aws_lb_target_group.app[count.index].arn
          }}
        }}"""

    found = parts(graft.plan(local(graft, text)))

    assert [found[f"aws_lb_target_group.app[{index}]"]["object"].split()[1:] for index in range(3)] == [
        [],
        [groups[81]],
        [groups[82]],
    ]
    assert "default_action of aws_lb_listener.http[1]" in found["aws_lb_target_group.app[1]"]["reason"]
    assert [address for address, part in found.items() if part["writes"]] == [
        "aws_lb_listener.http[0]",
        "aws_lb_target_group.app[0]",
    ]


def test_a_key_whose_description_is_null_is_found_through_its_alias(graft, aws):
    kms = aws.client("kms")
    key = kms.create_key()["KeyMetadata"]["KeyId"]
    kms.create_alias(AliasName="alias/orders", TargetKeyId=key)
    text = """
        variable "description" { default = null }
        resource "aws_kms_key" "it" { description = var.description }
        resource "aws_kms_alias" "it" {
          name          = "alias/orders"
          target_key_id = aws_kms_key.it.key_id
        }"""

    assert actions(graft.plan(local(graft, text))) == {"aws_kms_key.it": "adopt", "aws_kms_alias.it": "adopt"}


def test_a_reference_makes_up_for_a_list_that_is_denied_and_nothing_else_does(graft, aws):
    rds = aws.client("rds")
    rds.create_db_parameter_group(
        DBParameterGroupName=f"db-{ENDING}1", DBParameterGroupFamily="mysql8.0", Description="x"
    )
    aws.before = lambda call: (
        DENIED if call.action == "DescribeDBParameterGroups" and b"Name=" not in call.body else None
    )
    text = """
        resource "aws_db_parameter_group" "it" {
          name_prefix = "db-"
          family      = "mysql8.0"
          description = "x"
        }
        resource "aws_db_instance" "it" {
          identifier           = "orders"
          instance_class       = "db.t3.micro"
          parameter_group_name = aws_db_parameter_group.it.name
        }"""
    assert "aws_db_parameter_group.it: " in graft.plan(local(graft, text), code=1).rows["m"]["error"]

    rds.create_db_instance(
        DBInstanceIdentifier="orders",
        DBInstanceClass="db.t3.micro",
        Engine="mysql",
        DBParameterGroupName=f"db-{ENDING}1",
    )
    assert set(actions(graft.plan(local(graft, text))).values()) == {"adopt"}


def test_code_that_has_the_declared_hash_is_not_sent_again(graft, aws):
    role = aws.client("iam").create_role(RoleName="run", AssumeRolePolicyDocument=TRUST)["Role"]["Arn"]
    code = graft.folder / "code.zip"
    with zipfile.ZipFile(code, "w") as archive:
        archive.writestr("main.py", "")
    settings = {"Role": role, "Handler": "main.run", "Runtime": "python3.12", "Code": {"ZipFile": code.read_bytes()}}
    aws.client("lambda").create_function(FunctionName="resize", **settings)
    text = f"""
        resource "aws_lambda_function" "it" {{
          function_name    = "resize"
          role             = "{role}"
          handler          = "main.run"
          runtime          = "python3.12"
          filename         = "{code}"
          source_code_hash = filebase64sha256("{code}")
          tags             = {{ team = "a" }}
        }}"""

    assert list(changes(graft.apply(local(graft, text)))) == ["aws_lambda_function.it.tags.team"]
    assert [call.path for call in aws.calls if call.is_write and "/tags/" not in call.path] == []

    with zipfile.ZipFile(code, "a") as archive:
        archive.writestr("more.py", "")
    assert "aws_lambda_function.it.source_code_hash" in changes(graft.plan(local(graft, text)))


def test_one_pasted_block_settles_every_doubt_and_a_match_in_an_adopted_parent_needs_none(graft, aws):
    iam = aws.client("iam")
    document = json.dumps(
        {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}
    )
    for name in (f"app-{ENDING}1", f"app-{ENDING}2", f"app-node-{ENDING}3", "fixed"):
        iam.create_role(RoleName=name, AssumeRolePolicyDocument=TRUST)
    iam.put_role_policy(RoleName="fixed", PolicyName=f"read-{ENDING}4", PolicyDocument=document)
    aws.client("logs").create_log_group(logGroupName=f"app-{ENDING}5")
    text = f"""
        resource "aws_iam_role" "app" {{
          name_prefix        = "app-"
          assume_role_policy = {json.dumps(TRUST)}
        }}
        resource "aws_iam_role" "fixed" {{
          name               = "fixed"
          assume_role_policy = {json.dumps(TRUST)}
        }}
        resource "aws_iam_role_policy" "read" {{
          name_prefix = "read-"
          role        = aws_iam_role.fixed.name
          policy      = {json.dumps(document)}
        }}
        resource "aws_cloudwatch_log_group" "app" {{ name_prefix = "app-" }}"""

    refused = graft.apply(local(graft, text), code=1)

    assert pasted(refused) == {"aws_iam_role.app": f"app-{ENDING}1", "aws_cloudwatch_log_group.app": f"app-{ENDING}5"}
    assert f'# or "app-{ENDING}2"\n' in refused.rows["m"]["error"]
    source = local(graft, text, imports=pasted(refused) | {"aws_cloudwatch_log_group.app": ""})
    assert "only match within aws_iam_role.fixed" in parts(graft.plan(source))["aws_iam_role_policy.read"]["reason"]
    graft.apply(source)
    assert aws.writes() == ["CreateLogGroup"]


def test_what_is_named_after_a_lost_random_value_is_neither_duplicated_nor_replaced(graft, aws):
    text = """
        resource "random_id" "ending" { byte_length = 4 }
        resource "aws_s3_bucket" "logs" { bucket = "logs-${random_id.ending.hex}" }
        resource "terraform_data" "greeting" {
          provisioner "local-exec" { command = "true" }
        }"""
    for name in ("logs-0badcafe", "logs-archives"):
        aws.client("s3").create_bucket(Bucket=name)

    imports = pasted(graft.plan(local(graft, text), code=1))
    result = graft.apply(local(graft, text, imports=imports))

    assert imports == {"aws_s3_bucket.logs": "logs-0badcafe"}
    assert "terraform_data.greeting runs its local-exec provisioner as it is created" in result.rows["m"]["notes"]
    assert graft.plan(local(graft, text)).actions == {"m": "none"}
    assert aws.writes() == []


def test_only_the_part_that_differs_is_written_and_the_others_keep_their_options(graft, aws):
    text = """
        variable "tags" { default = {} }
        variable "pinned" { default = null }
        resource "aws_s3_bucket" "it" {
          bucket = "logs"
          tags   = var.tags
        }
        resource "aws_s3_bucket_public_access_block" "it" {
          bucket            = aws_s3_bucket.it.id
          block_public_acls = true
          skip_destroy      = true
        }
        resource "aws_launch_template" "it" {
          name                   = "nodes"
          default_version        = var.pinned
          update_default_version = true
        }"""
    tofu_apply(graft, "theirs", text.replace('"nodes"', '"nodes"\ninstance_type = "t3.small"'))
    aws.calls.clear()

    result = graft.apply(local(graft, text, vars={"tags": {"team": "a"}}, backend={"local": {"path": "state.json"}}))

    assert list(changes(result)) == ["aws_s3_bucket.it.tags.team"]
    assert len(aws.writes()) == 1
    state = json.loads((graft.folder / "state.json").read_text())
    block = next(each for each in state["resources"] if each["type"].endswith("block"))
    assert block["instances"][0]["attributes"]["skip_destroy"] is True


def test_an_adopted_block_may_gain_a_key_and_later_change_but_not_lose_a_foreign_one(graft, ec2):
    def seed(name, **labels):
        specifications = [{"ResourceType": "instance", "Tags": tag_list(labels)}]
        ec2.create_launch_template(LaunchTemplateName=name, LaunchTemplateData={"TagSpecifications": specifications})

    def source(name, **labels):
        text = f"""
            resource "aws_launch_template" "it" {{
              name = "{name}"
              tag_specifications {{
                resource_type = "instance"
                tags          = {json.dumps(labels)}
              }}
            }}"""
        return local(graft, text)

    seed("shared", env="prod", theirs="x")
    seed("nodes", env="prod")

    assert "would drop 1" in graft.plan(source("shared", env="prod", team="a"), code=1).text
    assert graft.plan(source("nodes", env="prod", team="a")).rows["m"]["writes"]
    graft.apply(source("nodes", env="prod"))
    assert graft.plan(source("nodes", env="test")).actions == {"m": "update"}


@pytest.mark.parametrize("were_there", [False, True])
def test_an_item_that_leaves_or_joins_a_list_moves_no_other_object(graft, ec2, were_there):
    vpc = make_vpc(ec2)
    text = f"""
        variable "thirds" {{ type = list(number) }}
        resource "aws_subnet" "zone" {{
          count      = length(var.thirds)
          vpc_id     = "{vpc}"
          cidr_block = "10.0.${{var.thirds[count.index]}}.0/24"
        }}"""

    def apply(*thirds):
        result = graft.apply(local(graft, text, {"delete": "always"} if were_there else {}, vars={"thirds": thirds}))
        return sorted(actions(result).values()), {each["CidrBlock"]: each["SubnetId"] for each in subnets(ec2)}

    for index in range(3 if were_there else 0):
        make_subnet(ec2, vpc, index)
    _, before = apply(0, 1, 2)
    del before["10.0.0.0/24"]

    assert apply(1, 2) == (["delete", "none", "none"], before)
    did, after = apply(7, 1, 2)
    assert did == ["create", "none", "none"]
    assert before.items() < after.items()
    graft.destroy()
    assert subnets(ec2) == []


def test_a_failed_check_is_a_warning_on_every_run(graft):
    source = local(
        graft,
        """
        resource "terraform_data" "days" { input = 3 }
        check "expiry" {
          assert {
            condition     = terraform_data.days.output > 30
            error_message = "it expires soon"
          }
        }""",
    )
    for result in (graft.apply(source), graft.plan(source)):
        assert ["it expires soon" in warning for warning in result.json["warnings"]] == [True]


def test_a_state_that_would_be_encrypted_is_refused_before_anything_is_made(graft, aws):
    graft.env["TF_ENCRYPTION"] = """
        key_provider "pbkdf2" "it" { passphrase = "long enough for the check" }
        method "aes_gcm" "it" { keys = key_provider.pbkdf2.it }
        state { method = method.aes_gcm.it }"""
    text = 'resource "aws_vpc" "it" { cidr_block = "10.0.0.0/16" }'

    assert "TF_ENCRYPTION would encrypt" in graft.apply(local(graft, text), code=1).text
    assert aws.writes() == []
    assert graft.plan(local(graft, text, env={"TF_ENCRYPTION": ""})).actions == {"m": "create"}


def test_a_module_labels_a_namespace_and_its_default_account_without_owning_them(graft, cluster, ns):
    paths = (f"/api/v1/namespaces/{ns}", f"/api/v1/namespaces/{ns}/serviceaccounts/default")
    eventually(lambda: cluster.request("GET", paths[1]), "the default account")

    def marks():
        live = [cluster.request("GET", path)["metadata"] for path in paths]
        return [(each["uid"], each.get("labels", {}), each.get("annotations", {})) for each in live]

    for path in paths:
        live = cluster.request("GET", path)
        live["metadata"].setdefault("labels", {})["theirs"] = "x"
        cluster.request("PUT", path, live)
    before = marks()
    text = f"""
        provider "kubernetes" {{ config_path = "{cluster.kubeconfig}" }}
        resource "kubernetes_namespace" "it" {{
          metadata {{
            name   = "{ns}"
            labels = {{ team = "a" }}
          }}
        }}
        resource "kubernetes_default_service_account" "it" {{
          metadata {{
            namespace   = kubernetes_namespace.it.metadata[0].name
            annotations = {{ role = "b" }}
          }}
        }}"""

    assert set(actions(graft.apply(local(graft, text))).values()) == {"adopt"}

    space, account = before
    assert marks() == [(space[0], space[1] | {"team": "a"}, {}), (account[0], account[1], {"role": "b"})]
    graft.destroy()
    assert marks() == before
