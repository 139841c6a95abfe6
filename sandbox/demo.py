"""Plan, apply, apply again and destroy, on a network that another tool has half made."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .aws import REGION, Aws
from .cluster import Cluster

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "network"


def leave_half_a_network(aws: Aws) -> None:
    """What eksctl might have left: a tagged VPC, and one subnet of the two that the example declares."""
    ec2 = aws.client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.0.0/24", AvailabilityZone=f"{REGION}a")["Subnet"]["SubnetId"]
    ec2.create_tags(Resources=[vpc], Tags=[{"Key": "Name", "Value": "prod"}])
    ec2.create_tags(Resources=[vpc, subnet], Tags=[{"Key": "alpha.eksctl.io/cluster-name", "Value": "prod"}])


def _describe(id: str, described: dict[str, Any]) -> str:
    tags = sorted(f"{tag['Key']}={tag['Value']}" for tag in described.get("Tags", []))
    return f"  {id:<25} {described['CidrBlock']:<12} {' '.join(tags)}"


def _say(text: str) -> None:
    print(f"\n== {text}", flush=True)


@dataclass
class Demo:
    aws: Aws
    cluster: Cluster
    env: dict[str, str]
    folder: Path

    def run(self) -> None:
        _say("An emulated AWS account holds what eksctl left")
        before = self._show_account()

        _say("The stack declares that VPC, two subnets and a ConfigMap")
        self._graft("plan", "-f", "examples/network")
        self._graft("apply", "-f", "examples/network", "--yes")
        self._show_account()

        _say("A second apply has nothing to do")
        writes = self._count_writes()
        self._graft("apply", "-f", "examples/network", "--yes")
        writes = self._count_writes() - writes
        print(f"The servers saw {writes} writes.")

        _say("Destroy removes only what graft added")
        self._graft("destroy", "--stack", "network", "--yes")
        if self._show_account() != before or writes != 0:
            sys.exit("error: the demo did not end as it should")
        print("\nThe account is as eksctl left it.")

    def _graft(self, *args: str) -> None:
        print(f"\n$ graft {' '.join(args)}", flush=True)
        terminal = {name: os.environ[name] for name in ("TERM", "NO_COLOR") if name in os.environ}
        env = {name: value for name, value in self.env.items() if name != "NO_COLOR"} | terminal
        command = [os.environ["GRAFT"], *args, "--ledger", str(self.folder / "ledger")]
        if subprocess.run(command, cwd=EXAMPLE.parents[1], env=env, check=False).returncode != 0:
            sys.exit("error: graft failed")

    def _count_writes(self) -> int:
        return len(self.aws.writes()) + len(self.cluster.writes())

    def _show_account(self) -> list[str]:
        ec2 = self.aws.client("ec2")
        lines = [_describe(vpc["VpcId"], vpc) for vpc in ec2.describe_vpcs()["Vpcs"] if not vpc["IsDefault"]]
        subnets = sorted(ec2.describe_subnets()["Subnets"], key=lambda subnet: subnet["CidrBlock"])
        lines += [_describe(subnet["SubnetId"], subnet) for subnet in subnets if not subnet["DefaultForAz"]]
        print("", *lines, sep="\n", flush=True)
        return lines
