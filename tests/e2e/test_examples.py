"""Every folder in examples/ works as it stands. Its input is stack.yaml if it has one, else the whole folder."""

import shutil
import subprocess
import sys

import pytest
from harness import ROOT

EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir())


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_applies_settles_and_is_destroyed(graft, aws, cluster, example):
    shutil.copytree(example, graft.folder / "example")
    path = "example/stack.yaml" if (example / "stack.yaml").exists() else "example"
    source = ["-f", path, "--stack", graft.name]

    def writes():
        return len(aws.writes()) + len(cluster.writes())

    at_first = writes()
    graft.run("plan", *source, "--detailed-exitcode", code=2)
    assert writes() == at_first

    graft.run("apply", *source, "--yes")
    applied = writes()
    assert applied > at_first

    again = graft.run("apply", *source, "--yes", "-o", "json")
    assert set(again.actions.values()) <= {"none", "observe"}
    assert writes() == applied

    assert set(graft.destroy().actions.values()) & {"delete", "release", "abandon"}


def test_the_demo_leaves_the_other_tools_network_intact():
    done = subprocess.run([sys.executable, "-m", "sandbox", "demo"], text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "The servers saw 0 writes." in done.stdout
    assert "The account is as eksctl left it." in done.stdout
