"""Runs OpenTofu as a user would beside graft, and shorthand for modules."""

import json
import subprocess
from contextlib import contextmanager

from harness import cloud

import sandbox


def tofu(graft, folder, *args, code=0):
    done = subprocess.run(
        [sandbox.BIN / "tofu", *args],
        cwd=graft.folder / folder,
        env=graft.env | {"TF_CLI_ARGS": "-no-color"},
        text=True,
        capture_output=True,
        check=False,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def tofu_apply(graft, folder, text=None):
    """Applies the folder, with `text` as its main.tf. Returns the outputs."""
    if text is not None:
        graft.write(f"{folder}/main.tf", text)
    tofu(graft, folder, "init")
    tofu(graft, folder, "apply", "-auto-approve")
    return {name: output["value"] for name, output in json.loads(tofu(graft, folder, "output", "-json")).items()}


def module(graft, lifecycle=None, **body):
    """A stack of one module, named m, whose outputs are the stack's `all`."""
    resource = {"id": "m", "module": body, **({"lifecycle": lifecycle} if lifecycle else {})}
    return graft.stack(resource, outputs={"all": "${m.outputs}"})


def outputs(result):
    return result.json["outputs"]["all"]


def changes(result, id="m"):
    return {change["path"]: change for change in result.rows[id]["changes"]}


@contextmanager
def stub(answer):
    """A loopback server that records its calls, and gives each to `answer`."""
    server = sandbox.Proxy(lambda: None)
    server.before = answer
    try:
        yield server
    finally:
        server.stop()


def vpc_in_module(id, name):
    text = f'resource "aws_vpc" "{name}" {{\n cidr_block = "10.0.0.0/16"\n tags = {{ Name = "{name}" }}\n}}'
    return {"id": id, "module": {"inline": text}}


def vpc_alone(name):
    return cloud(name, "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": name})
