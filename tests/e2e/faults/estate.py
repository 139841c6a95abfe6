"""The stack that the sweep runs, what another tool left before it, and a census of what is live."""

from harness import cloud, config_map, job, kube, make_vpc, manifest, subnets, tags, vpcs

PHASES = ("apply", "update", "destroy")

MODULE = """
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}
variable "vpc_id" { type = string }
variable "stage" { type = string }
resource "aws_subnet" "own" {
  vpc_id     = var.vpc_id
  cidr_block = "10.1.9.0/24"
  tags       = { stage = var.stage }
}
output "subnet_id" { value = aws_subnet.own.id }
"""


def leave_foreign_things(cluster, ec2, ns):
    cluster.request("POST", "/api/v1/namespaces", manifest("Namespace", ns))
    shared = config_map("shared", ns, taken="theirs", other="theirs")
    cluster.request("POST", f"/api/v1/namespaces/{ns}/configmaps", shared)
    make_vpc(ec2, "10.9.0.0/16", Name="theirs", stage="theirs", owner="eksctl")


def resources(phase, ns, with_module):
    """The update changes entries, drops one, replaces a Job, and swaps a subnet and a ConfigMap for others."""
    first = phase == "apply"
    subnet = "a" if first else "b"
    declared = [
        cloud("theirs", "aws_vpc", cidr_block="10.9.0.0/16", tags={"Name": "theirs", "stage": phase}),
        cloud("vpc", "aws_vpc", cidr_block="10.1.0.0/16", tags={"Name": "ours"}),
        cloud(subnet, "aws_subnet", vpc_id="${vpc.id}", cidr_block=f"10.1.{0 if first else 1}.0/24"),
        kube("shared", config_map("shared", ns, added=phase, **({"taken": "ours"} if first else {}))),
        kube(f"map_{subnet}", config_map(f"map-{subnet}", ns, cidr="${" + subnet + ".cidr_block}")),
        kube("secret", manifest("Secret", "secret", ns, stringData={"stage": phase})),
        kube("job", job("job", ns, f"image:{phase}"), replace="whenNeeded"),
    ]
    if with_module:
        module = {"inline": MODULE, "vars": {"vpc_id": "${vpc.id}", "stage": phase}}
        declared.append({"id": "module", "module": module})
    return declared


def cloud_census(ec2):
    """What each live object is like, by its physical id."""
    return {each["VpcId"]: (each["CidrBlock"], tags(each)) for each in vpcs(ec2)} | {
        each["SubnetId"]: (each["CidrBlock"], tags(each)) for each in subnets(ec2)
    }


def cluster_census(cluster, ns):
    census = {}
    for api, plural in (("api/v1", "configmaps"), ("api/v1", "secrets"), ("apis/batch/v1", "jobs")):
        for item in cluster.request("GET", f"/{api}/namespaces/{ns}/{plural}")["items"]:
            content = item.get("data") or item["spec"]["template"]["spec"]["containers"][0]["image"]
            census[item["metadata"]["uid"]] = (f"{plural}/{item['metadata']['name']}", content)
    return census
