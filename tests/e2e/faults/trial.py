"""One life of the stack: apply, update and destroy, each with at most one fault."""

import subprocess
import uuid
from pathlib import Path
from typing import NamedTuple

from harness import Graft

import sandbox

from . import estate
from .injector import KINDS, Fault, Injector, is_running


class Outcome(NamedTuple):
    """What a phase came to, with nothing in it that differs between two clean runs."""

    state: list
    creates: int
    deletes: int
    origins: dict


class Rig:
    """The servers that trials run on, one trial at a time."""

    def __init__(self, home, cluster, aws, with_module):
        self.home, self.cluster, self.aws, self.with_module = home, cluster, aws, with_module
        self.ec2 = aws.client("ec2")
        self.proxy = cluster.start_proxy()
        self.shim = home / "ledger_faults.so"
        source = Path(__file__).with_name("ledger_faults.c")
        subprocess.run(["cc", "-Wall", "-Werror", "-shared", "-fPIC", "-o", self.shim, source, "-ldl"], check=True)
        self.env = sandbox.base_env(home) | aws.env()
        self.env["KUBECONFIG"] = str(cluster.write_kubeconfig(home / "proxy.kubeconfig", url=self.proxy.url))
        clean = Trial(self)
        self.expected = {phase: clean.run_phase(phase, None) for phase in estate.PHASES}
        self.writes = clean.writes

    def points(self, phase):
        """Every kind of fault at every write of the clean run."""
        return [
            Fault(channel, kind, write)
            for channel, kinds in KINDS.items()
            for kind in kinds
            for write in range(self.writes[phase][channel])
        ]

    def check(self, faults):
        """Runs a trial with these faults, by phase. Returns how many struck: a run may take fewer commits."""
        trial = Trial(self)
        for phase in estate.PHASES:
            outcome, expected = trial.run_phase(phase, faults.get(phase)), self.expected[phase]
            # The AWS provider repeats a CreateVpc whose reply was lost; graft then deletes the twin.
            if trial.lost_a_new_vpc and outcome.creates == expected.creates + 1:
                expected = expected._replace(creates=expected.creates + 1, deletes=expected.deletes + 1)
            assert outcome == expected, f"{phase} with {faults.get(phase)}:\n{outcome}\n{expected}\n{trial.log()}"
        return trial.struck


class Trial:
    def __init__(self, rig):
        self.rig = rig
        name = f"f{uuid.uuid4().hex[:8]}"
        (rig.home / name).mkdir()
        self.graft = Graft(rig.home / name, rig.env, name)
        self.writes, self.struck, self.lost_a_new_vpc = {}, 0, False
        rig.aws.reset()
        estate.leave_foreign_things(rig.cluster, rig.ec2, name)

    def log(self):
        return (self.graft.folder / "background.log").read_text()[-6000:]

    def run_phase(self, phase, fault):
        rig, graft = self.rig, self.graft
        arguments = ["destroy", "--stack", graft.name]
        if phase != "destroy":
            arguments = ["apply", *graft.input(estate.resources(phase, graft.name, rig.with_module))]
        arguments += ["--yes", "--timeout", "5m"]

        self.lost_a_new_vpc = False
        before = self._census()
        seen = set(before)
        code = self._run(phase, arguments, fault, seen)
        if fault:
            code = self._run(phase, arguments, None, seen)
        assert code == 0, f"{phase} with {fault} ended with {code}\n{self.log()}"

        after = self._census()
        status = graft.run("status", "--stack", graft.name, "-o", "json", code=None)
        origins = {id: (row["origin"], row["pending"]) for id, row in status.rows.items()} if status.out else {}
        state = sorted(after.values(), key=lambda each: each[0])
        return Outcome(state, len(seen | set(after)) - len(before), len(seen - set(after)), origins)

    def _census(self):
        return estate.cloud_census(self.rig.ec2) | estate.cluster_census(self.rig.cluster, self.graft.name)

    def _run(self, phase, arguments, fault, seen):
        rig, graft = self.rig, self.graft
        kube = Injector(
            "kubernetes", fault, rig.cluster, lambda: seen.update(estate.cluster_census(rig.cluster, graft.name))
        )
        cloud = Injector("aws", fault, rig.cluster, lambda: seen.update(estate.cloud_census(rig.ec2)))
        for proxy, injector in ((rig.proxy, kube), (rig.aws, cloud)):
            proxy.before, proxy.after = injector.before, injector.after
        counter = graft.folder / "ledger-writes"
        counter.write_text("")
        in_ledger = fault is not None and fault.channel == "ledger"
        shimmed = {
            "LD_PRELOAD": str(rig.shim),
            "FAULT_LOG": str(counter),
            "FAULT": f"{fault.kind} {fault.write}" if in_ledger else "",
        }

        process = Graft(graft.folder, graft.env | shimmed, graft.name).start(*arguments)
        kube.pid = cloud.pid = process.pid
        code = process.wait(400)
        sandbox.eventually(
            lambda: not any(map(is_running, kube.children + cloud.children)), "graft's children to end", 10
        )
        if kube.struck and kube.kind == "server_restart":
            rig.cluster.start_api_server()

        self.writes[phase] = {"kubernetes": kube.writes, "aws": cloud.writes, "ledger": counter.stat().st_size}
        if fault:
            self.struck += self.writes[phase][fault.channel] > fault.write
            self.lost_a_new_vpc = cloud.kind == "lost_reply" and cloud.struck and cloud.struck.action == "CreateVpc"
        return code
