"""Setting back, on the real backends: `delete: restore`, undo, and a replacement that creates first."""

import base64

from harness import TRUST, cloud, deployment, job, kube, make_vpc, manifest, seed, subnets, tags, vpcs
from terraform_tools import module

MODULE = """
variable "zones" {}
variable "team" {}
resource "aws_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = var.team == "net"
  tags                 = { Name = "prod", team = var.team }
}
resource "aws_subnet" "each" {
  count      = var.zones
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet("10.0.0.0/16", 8, count.index)
}
"""


def undo(graft):
    return graft.run("undo", "--stack", graft.name, "--yes", "-o", "json")


def container(cluster, ns):
    return cluster.get("deploy", "web", ns)["spec"]["template"]["spec"]["containers"][0]


def test_restore_sets_back_what_nobody_has_changed(graft, aws, cluster, ns):
    iam = aws.client("iam")
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST, Description="theirs", MaxSessionDuration=3600)
    seed(cluster, deployment("web", ns, replicas=2))
    ours = deployment("web", ns, image="a:2", replicas=5, strategy={"type": "Recreate"})
    ours["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "MODE", "value": "ours"}]
    role = cloud("role", "aws_iam_role", name="app", description="ours", max_session_duration=7200)
    graft.apply([role, kube("web", ours)], "--lifecycle", "delete=restore")
    cluster.kubectl("scale", "deploy", "web", "-n", ns, "--replicas=9")
    assert "spec.replicas is left as it is" in " ".join(graft.destroy().rows["web"]["notes"])
    live, spec = iam.get_role(RoleName="app")["Role"], cluster.get("deploy", "web", ns)["spec"]
    assert (live["Description"], live["MaxSessionDuration"]) == ("theirs", 3600)
    assert (spec["replicas"], spec["strategy"]["type"]) == (9, "RollingUpdate")
    assert container(cluster, ns)["image"] == "a:1" and "env" not in container(cluster, ns)


def test_undo_restores_a_secret_and_never_shows_it(graft, cluster, ns):
    def source(password, image):
        return [manifest("Secret", "s", ns, stringData={"password": password}), deployment("web", ns, image)]

    graft.apply(source("first-secret", "a:1"))
    graft.apply([*source("second-secret", "a:2"), job("new", ns)])
    shown = undo(graft).text + "".join(
        graft.run("history", "--stack", graft.name, "-o", form).text for form in ("text", "json")
    )
    for secret in (b"first-secret", b"second-secret"):
        assert secret.decode() not in shown and base64.b64encode(secret).decode() not in shown
    assert base64.b64decode(cluster.get("secret", "s", ns)["data"]["password"]) == b"first-secret"
    assert container(cluster, ns)["image"] == "a:1" and not cluster.get("job", "new", ns)
    graft.plan(source("first-secret", "a:1"), "--detailed-exitcode")
    graft.apply(source("second-secret", "a:2"))
    assert container(cluster, ns)["image"] == "a:2"


def test_undo_sets_back_a_modules_parts_and_deletes_the_new_one(graft, ec2):
    vpc = make_vpc(ec2, Name="prod", team="theirs")
    before = module(graft, {}, inline=MODULE, vars={"zones": 1, "team": "theirs"})
    graft.apply(before)
    graft.apply(module(graft, {}, inline=MODULE, vars={"zones": 2, "team": "net"}))
    undo(graft)
    assert tags(vpcs(ec2)[0])["team"] == "theirs" and len(subnets(ec2)) == 1
    assert not ec2.describe_vpc_attribute(VpcId=vpc, Attribute="enableDnsHostnames")["EnableDnsHostnames"]["Value"]
    graft.plan(before, "--detailed-exitcode")


def test_create_first_keeps_a_parameter_group_until_the_new_one_is_there(graft, aws):
    def source(family):
        group = cloud("group", "aws_db_parameter_group", name=family, family=family)
        return [group | {"lifecycle": {"replace": "createFirst"}}]

    graft.apply(source("postgres15"))
    aws.calls.clear()
    assert sorted(graft.apply(source("postgres16")).actions.values()) == ["delete", "replace"]
    assert aws.writes() == ["CreateDBParameterGroup", "DeleteDBParameterGroup"]
    graft.plan(source("postgres16"), "--detailed-exitcode")
