"""One module on an emulator of its own, with the two tools that apply it."""

import json
import re
import shutil
import subprocess
import zipfile
from os import environ
from pathlib import Path

from sandbox import Aws, base_env

from .cases import Doc

_PUBLISHED = re.compile(r'source\s*=\s*"terraform-aws-modules/([\w-]+)/aws"\s*\n\s*version\s*=.*')
_LAST_LINES = 25


class Fault(Exception):
    """Why one module did not pass."""


def copy_module(folder: Path, source: str, to: Path) -> None:
    """With its whole repository. A module that it takes from the registry is taken from the folder."""
    name = Path(source).parts[0]
    shutil.copytree(folder / name, to / name, ignore=shutil.ignore_patterns(".*", "examples", "tests", "wrappers"))
    for path in (to / name).glob("*.tf"):
        for other in _PUBLISHED.findall(path.read_text()):
            copy_module(folder, f"terraform-aws-{other}", to)
        path.write_text(_PUBLISHED.sub(r'source = "../terraform-aws-\1"', path.read_text()))


def make_surroundings(aws: Aws, scratch: Path) -> dict[str, str]:
    """What a module is told of, and does not make."""
    ec2 = aws.client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.9.0.0/16")["Vpc"]["VpcId"]
    made = {"VPC": vpc, "CODE": str(scratch / "code.zip"), "AMI": ec2.describe_images()["Images"][0]["ImageId"]}
    for index, zone in enumerate("ab"):
        subnet = ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.9.{index}.0/24", AvailabilityZone=f"us-east-1{zone}")
        made[f"SUBNET_{zone.upper()}"] = subnet["Subnet"]["SubnetId"]
    with zipfile.ZipFile(made["CODE"], "w") as archive:
        archive.writestr(zipfile.ZipInfo("main.py"), "")
    return made


class Estate:
    def __init__(self, aws: Aws, folder: Path, source: str, program: str, scratch: Path) -> None:
        self._scratch, self._source = scratch, source
        self._env = base_env(scratch) | aws.env()
        self._program = shutil.which(program, path=self._env["PATH"]) or program
        if Path(program).name != "tofu":  # graft takes terraform only where it finds no tofu
            self._env["PATH"] = f"{Path(self._program).parent}:/usr/bin:/bin"
        for tool in ("theirs", "ours"):
            copy_module(folder, source, scratch / tool)
        self.tofu("init")

    def _run(self, *command: str, cwd: Path) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(command, cwd=cwd, env=self._env, text=True, capture_output=True, check=False)
        with open(self._scratch / "log", "a") as log:
            log.write(f"$ {' '.join(command)}\n{done.stdout}{done.stderr}\n")
        return done

    def tofu(self, verb: str, *flags: str, variables: Doc | None = None) -> None:
        folder = self._scratch / "theirs" / self._source
        if variables is not None:
            (folder / "terraform.tfvars.json").write_text(json.dumps(variables))
        done = self._run(self._program, verb, "-no-color", *flags, cwd=folder)
        if done.returncode != 0:
            raise Fault(
                f"{Path(self._program).name} {verb} failed:\n" + "\n".join(done.stderr.splitlines()[:_LAST_LINES])
            )

    def objects(self) -> dict[str, Doc]:
        """The cloud's objects in OpenTofu's state as they are now, by address."""
        self.tofu("apply", "-refresh-only", "-auto-approve")
        state = json.loads((self._scratch / "theirs" / self._source / "terraform.tfstate").read_text())
        objects = {}
        for resource in state["resources"]:
            if resource["mode"] != "managed" or not resource["type"].startswith("aws_"):
                continue
            name = ".".join(filter(None, (resource.get("module"), resource["type"], resource["name"])))
            for each in resource["instances"]:
                key = f"[{json.dumps(each['index_key'])}]" if "index_key" in each else ""
                objects[name + key] = each["attributes"]
        return objects

    def graft(self, command: str, ledger: str, module: Doc | None = None) -> Doc:
        """Gives the module's row."""
        arguments = [
            "--stack",
            "published",
            "--ledger",
            ledger,
            "-o",
            "json",
            *(["--yes"] if command != "plan" else []),
        ]
        if module is not None:
            resource = {"id": "m", "module": {"source": f"./ours/{self._source}", **module}}
            stack = {"apiVersion": "graft.dev/v1alpha1", "kind": "Stack", "metadata": {"name": "published"}}
            (self._scratch / "stack.json").write_text(json.dumps(stack | {"spec": {"resources": [resource]}}))
            arguments += ["-f", "stack.json"]
        done = self._run(environ["GRAFT"], command, *arguments, cwd=self._scratch)
        if not done.stdout:
            raise Fault(f"graft {command} failed:\n{done.stderr}")
        row: Doc = json.loads(done.stdout)["resources"][0]
        return row
