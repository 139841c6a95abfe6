"""200 subnets that exist, beside OpenTofu."""

import json
from collections.abc import Iterator
from pathlib import Path

import sandbox

from .measure import Desk, Figure, add_latency, lead

_COUNT = 200


def beside_tofu(folder: Path) -> Iterator[Figure]:
    aws = sandbox.Aws(folder / "aws")
    try:
        desk, ec2 = Desk(folder, sandbox.base_env(folder) | aws.env()), aws.client("ec2")
        vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
        fields = {f"s{index}": {"vpc_id": vpc, "cidr_block": f"10.0.{index}.0/24"} for index in range(_COUNT)}
        imports = [
            {
                "to": f"aws_subnet.{name}",
                "id": ec2.create_subnet(VpcId=vpc, CidrBlock=each["cidr_block"])["Subnet"]["SubnetId"],
            }
            for name, each in fields.items()
        ]
        (folder / "main.tf.json").write_text(json.dumps({"resource": {"aws_subnet": fields}, "import": imports}))
        desk.run("tofu", "init")
        desk.run("tofu", "apply", "-auto-approve")
        source = desk.write_stack(
            "subnets", ({"id": name, "type": "aws_subnet", "fields": each} for name, each in fields.items())
        )

        aws.calls.clear()
        desk.graft("apply", "--yes", *source)
        yield Figure(f"AWS calls to adopt {_COUNT} subnets", len(aws.calls), "with no ledger", at_most=10)
        aws.calls.clear()
        plan, peer = ["plan", "--detailed-exitcode", *source], ["tofu", "plan", "-detailed-exitcode"]
        ours = desk.graft(*plan, runs=3)
        yield Figure("AWS calls for a plan of them", len(aws.calls) / 3, "no change", at_most=10)
        yield (near := lead("that plan, times tofu's speed", desk.run(*peer, runs=3), ours, at_least=5))
        add_latency(aws)
        yield lead("the same, 50 ms a request", desk.run(*peer, runs=3), desk.graft(*plan, runs=3), near.value)
    finally:
        aws.stop()
