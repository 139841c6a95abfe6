"""Adopts each release in a folder, upgrades it with graft, compares it with a fresh install, and removes it.

docs/moving.md describes the folder. Each side gets a control plane of its own, on which no Pod runs.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from sandbox import Cluster, base_env

Doc = dict[str, Any]

# A webhook's server is a Pod, so it could never answer.
NO_WEBHOOKS = "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook"
SET_BY_SERVER = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid")
MARKS_OF_TOOLS = {
    "annotations": (
        "kubectl.kubernetes.io/last-applied-configuration",
        "meta.helm.sh/release-name",
        "meta.helm.sh/release-namespace",
    ),
    "labels": ("app.kubernetes.io/managed-by",),
}
MOST_SHOWN = 20


class Fault(Exception):
    """Why one release did not pass."""


class Name(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


@dataclass
class Release:
    folder: Path
    namespace: str = "default"
    kubectl: list[str] = field(default_factory=list)  # flags of `kubectl apply`
    lifecycle: list[str] = field(default_factory=list)  # KEY=VALUE, for the upgrade and the removal

    @classmethod
    def read(cls, folder: Path) -> "Release":
        path = folder / "release.yaml"
        try:
            return cls(folder, **(yaml.safe_load(path.read_bytes()) or {} if path.exists() else {}))
        except (TypeError, yaml.YAMLError) as error:
            raise Fault(f"{path} takes namespace, kubectl and lifecycle: {error}") from error

    def source(self, side: str) -> Path:
        for path in (self.folder / (side + ending) for ending in ("", ".yaml", ".yml", ".json", ".tgz")):
            if path.exists():
                return path
        raise Fault(f"{self.folder} has no {side}/, {side}.yaml or {side}.tgz")


def run(*command: str | Path, env: dict[str, str], cwd: Path) -> str:
    done = subprocess.run(command, env=env, cwd=cwd, text=True, capture_output=True, check=False)
    if done.returncode != 0:
        said = "\n".join((done.stderr or done.stdout).splitlines()[-MOST_SHOWN:])
        raise Fault(f"{Path(command[0]).name} {command[1]} gave {done.returncode}:\n{said}")
    return done.stdout


def documents_in(source: Path) -> Iterator[Doc]:
    """Every scalar is read as text."""
    files = [source] if source.is_file() else sorted(source.rglob("*"))
    for path in files:
        if path.suffix not in (".yaml", ".yml", ".json"):
            continue
        for document in yaml.load_all(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(document, dict):
                yield from document.get("items", []) if document["kind"].endswith("List") else [document]


class Site:
    """One cluster, and the tools that reach it."""

    def __init__(self, cluster: Cluster, release: Release, helm: str | None) -> None:
        self.cluster, self.release, self._helm = cluster, release, helm
        self._env = base_env(cluster.home)

    def _as_admin(self, *command: str | Path) -> str:
        env = self._env | {"KUBECONFIG": str(self.cluster.admin_kubeconfig)}
        return run(*command, env=env, cwd=self.cluster.home)

    def install(self, side: str) -> tuple[str, Path]:
        """Installs one side with its own tool. Returns the tool's name, and the manifests that it applied."""
        source, space = self.release.source(side), self.release.namespace
        if source.suffix == ".tgz" or (source / "Chart.yaml").exists():
            return self._install_chart(source)
        names_space = not any("namespace" in each["metadata"] for each in documents_in(source))
        if names_space and space != "default":
            self._as_admin("kubectl", "create", "namespace", space)
        command = ["kubectl", "apply", "-R", "-f", str(source), *self.release.kubectl]
        command += ["-n", space] if names_space else []
        for tries_left in reversed(range(4)):  # kubectl knows no order, and a CRD takes a moment
            try:
                self._as_admin(*command)
                break
            except Fault:
                if tries_left == 0:
                    raise
                time.sleep(2)
        return " ".join(["kubectl", *self.release.kubectl]), source

    def _install_chart(self, chart: Path) -> tuple[str, Path]:
        if self._helm is None:
            raise Fault("it is a chart, and there is no helm on PATH; name one with --helm")
        name, values = self.release.folder.name, self.release.folder / "values.yaml"
        space = ["-n", self.release.namespace]
        flags = ["--create-namespace", "--no-hooks", *(["-f", str(values)] if values.exists() else [])]
        self._as_admin(self._helm, "install", name, chart, *space, *flags)
        crds = self._as_admin(self._helm, "show", "crds", chart)
        manifests = self.cluster.home / "manifests.yaml"
        manifests.write_text(f"{crds}\n---\n{self._as_admin(self._helm, 'get', 'manifest', name, *space)}")
        return "helm " + self._as_admin(self._helm, "version", "--template={{.Version}}"), manifests

    def graft(self, command: str, *args: str | Path) -> list[Doc]:
        env = self._env | {"KUBECONFIG": str(self.cluster.kubeconfig)}
        common = ["--stack", "release", "-n", self.release.namespace, "-o", "json"]
        said = run(os.environ["GRAFT"], command, *common, *args, env=env, cwd=self.cluster.home)
        return list(json.loads(said)["resources"])

    def objects(self, *sources: Path) -> dict[Name, Doc]:
        """Those that the manifests name and the cluster has. Of two sources, the later gives the API version."""
        wanted: dict[Name, str] = {}
        served: dict[str, Doc] = {}
        for document in (each for source in sources for each in documents_in(source)):
            version, metadata = document["apiVersion"], document["metadata"]
            root = f"/apis/{version}" if "/" in version else f"/api/{version}"
            if root not in served:
                listed = (self.cluster.request("GET", root) or {}).get("resources", [])
                served[root] = {each["kind"]: each for each in listed if "/" not in each["name"]}
            if resource := served[root].get(document["kind"]):
                space = (metadata.get("namespace") or self.release.namespace) if resource["namespaced"] else ""
                name = Name(version.rpartition("/")[0], document["kind"], space, metadata["name"])
                wanted[name] = f"{root}{space and '/namespaces/' + space}/{resource['name']}/{name.name}"
        found = {name: self.cluster.request("GET", path) for name, path in wanted.items()}
        return {name: live for name, live in found.items() if live and "deletionTimestamp" not in live["metadata"]}


@contextmanager
def new_site(release: Release, helm: str | None, home: Path) -> Iterator[Site]:
    home.mkdir()
    cluster = Cluster(home, NO_WEBHOOKS, "--allow-privileged")
    try:
        yield Site(cluster, release, helm)
    finally:
        cluster.stop()


def comparable(live: Doc) -> Doc:
    """Without what no two installs have in common."""
    live = json.loads(json.dumps(live).replace(live["metadata"]["uid"], "its uid"))  # a Job selects by it
    live["metadata"].get("annotations", {}).pop("deprecated.daemonset.template.generation", None)
    metadata = {key: value for key, value in live["metadata"].items() if key not in SET_BY_SERVER and value != {}}
    if live["kind"] == "Service":
        spec = live["spec"]
        if spec.get("clusterIP") not in (None, "None"):
            spec |= {"clusterIP": "allocated", "clusterIPs": len(spec["clusterIPs"])}
        for holder, key in [(spec, "healthCheckNodePort"), *((port, "nodePort") for port in spec.get("ports", []))]:
            if key in holder:
                holder[key] = "allocated"
    return {key: value for key, value in live.items() if key != "status"} | {"metadata": metadata}


def without_marks(fresh: Doc, upgraded: Doc) -> Doc:
    """graft leaves no mark of its own where the other tool does."""
    for group, keys in MARKS_OF_TOOLS.items():
        marks = fresh["metadata"].get(group, {})
        for key in set(keys) - set(upgraded["metadata"].get(group, {}) if group == "labels" else ()):
            marks.pop(key, None)
        if not marks:
            fresh["metadata"].pop(group, None)
    return fresh


def differences(upgraded: Any, fresh: Any, path: str) -> Iterator[str]:
    if isinstance(upgraded, dict) and isinstance(fresh, dict):
        for key in sorted(upgraded.keys() | fresh.keys()):
            yield from differences(upgraded.get(key), fresh.get(key), f"{path}.{key}")
    elif isinstance(upgraded, list) and isinstance(fresh, list) and len(upgraded) == len(fresh):
        for index, pair in enumerate(zip(upgraded, fresh, strict=True)):
            yield from differences(pair[0], pair[1], f"{path}[{index}]")
    elif upgraded != fresh:
        yield f"{path} is {json.dumps(upgraded)[:100]}, and fresh {json.dumps(fresh)[:100]}"


def compare(upgraded: dict[Name, Doc], fresh: dict[Name, Doc]) -> Iterator[str]:
    for name in sorted(upgraded.keys() | fresh.keys()):
        if name not in fresh or name not in upgraded:
            yield f"{name} {'is left over' if name in upgraded else 'is missing'}"
        else:
            yield from differences(
                comparable(upgraded[name]), without_marks(comparable(fresh[name]), upgraded[name]), f"{name}: "
            )


def check(what: str, faults: list[str]) -> None:
    if faults:
        raise Fault("\n".join([f"{what} ({len(faults)}):", *faults[:MOST_SHOWN]]))


def writers(rows: list[Doc]) -> list[str]:
    return [f"{row['object']}: {[change['path'] for change in row['changes']]}" for row in rows if row["writes"]]


def prove(release: Release, helm: str | None, scratch: Path) -> str:
    with new_site(release, helm, scratch / "fresh") as site:
        _, new = site.install("new")
        fresh = site.objects(new)
    with new_site(release, helm, scratch / "upgraded") as site:
        tool, old = site.install("old")
        owner = [part for each in ["role=owner", *release.lifecycle] for part in ("--lifecycle", each)]
        adopted = site.graft("apply", "-f", old, "--yes", *owner)
        check("adoption wrote", writers(adopted) or [call["requestURI"] for call in site.cluster.writes()])

        upgrade = ["-f", str(new), *owner, "--lifecycle", "takeover=true"]
        rows = site.graft("apply", *upgrade, "--yes")
        abandoned = {row["object"].replace("/", " ").split()[-1] for row in rows if row["action"] == "abandon"}
        upgraded = {
            name: live for name, live in site.objects(old, new).items() if name in fresh or name.name not in abandoned
        }
        check("it differs from a fresh install", list(compare(upgraded, fresh)))

        before = len(site.cluster.calls())
        check("the next plan is not empty", writers(site.graft("plan", *upgrade)))
        asked = [call["requestURI"] for call in site.cluster.calls()[before:] if call["verb"] not in ("get", "list")]
        check("the next plan does more than read", asked)

        removed = site.graft("destroy", "--yes", "--timeout", "3m")
        kept = [row["object"] for row in removed if row["action"] == "abandon"]
        left = [
            name
            for name in site.objects(new)
            if not any(each.startswith(name.kind) and each.endswith(name.name) for each in kept)
        ]
        check("the removal left", list(map(str, left)))

    actions = [row["action"] for row in rows]
    counts = ", ".join(
        f"{actions.count(each)} {each}"
        for each in ("create", "update", "replace", "delete", "abandon")
        if each in actions
    )
    return f"{tool}; {len(adopted)} adopted; {counts or 'no change'}; {len(fresh)} equal; {len(kept)} kept at removal"


def main() -> int:
    parser = argparse.ArgumentParser(prog="upgrades", description=__doc__)
    parser.add_argument("folder", type=Path, help="with one folder for each release")
    parser.add_argument("names", nargs="*", help="all, if none is named")
    parser.add_argument("--helm", default="helm", help="the program that installs charts")
    options = parser.parse_args()
    folders = [options.folder / name for name in options.names] or sorted(options.folder.glob("[!.]*/"))
    if not folders:
        parser.error(f"{options.folder} holds no release")
    helm = shutil.which(options.helm)
    failed = 0
    for folder in folders:
        try:
            release = Release.read(folder.resolve())
            for side in ("old", "new"):
                release.source(side)
            with tempfile.TemporaryDirectory() as scratch:
                print(
                    f"ok    {folder.name}: {prove(release, helm and os.path.abspath(helm), Path(scratch))}", flush=True
                )
        except Fault as fault:
            failed += 1
            print(f"FAIL  {folder.name}: " + str(fault).replace("\n", "\n        "), flush=True)
    print(f"{len(folders) - failed} of {len(folders)} equal a fresh install")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
