"""Runs the migration in docs/terraform.md, block by block."""

import re
import subprocess

from harness import GRAFT, ROOT, subnets, tags, vpcs
from terraform_tools import tofu


def steps():
    """The section's parts, each as its fenced blocks."""
    section = (ROOT / "docs/terraform.md").read_text().split("\n## A migration\n")[1].split("\n## ")[0]
    return [re.findall(r"```(\w+)\n(.*?)```", part, re.DOTALL) for part in section.split("\n### ")]


def follow(graft, blocks):
    """A block of shell is run, and any other is the file that its first line names."""
    for language, text in blocks:
        if language != "sh":
            graft.write(text.splitlines()[0].removeprefix("# "), text)
            continue
        done = subprocess.run(
            ["sh", "-ec", text], cwd=graft.folder, env=graft.env, text=True, capture_output=True, check=False
        )
        assert done.returncode == 0, text + done.stdout + done.stderr


def test_a_network_moves_to_graft_and_back_with_no_write(graft, aws, ec2):
    (graft.folder / "bin").mkdir()
    (graft.folder / "bin/graft").symlink_to(GRAFT)
    graft.env["PATH"] = f"{graft.folder / 'bin'}:{graft.env['PATH']}"
    graft.env["GOGC"] = "400"  # as in test_terraform_adoption.py
    start, read, take, give_back = steps()
    follow(graft, start + read)
    (vpc,) = vpcs(ec2)
    assert [subnet["VpcId"] for subnet in subnets(ec2)] == [vpc["VpcId"]]

    aws.calls.clear()
    follow(graft, take)
    assert tofu(graft, "infra", "state", "list").split() == ["data.external.network"]
    follow(graft, give_back)
    assert tofu(graft, "infra", "state", "list").split() == ["aws_vpc.main"]
    assert aws.writes() == [] and [tags(each) for each in vpcs(ec2)] == [{"Name": "prod"}]
