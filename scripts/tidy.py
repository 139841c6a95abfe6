"""Runs clang-tidy on the targets that have sources in the given folders. Usage: tidy.py [FOLDER...]

clang-tidy spends its time in library headers, so each target is checked as one unit that includes all its sources.
A unit that passed is remembered by the content of its preprocessed text, in a cache that all checkouts share.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
CONFIG = ROOT / ".clang-tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "graft" / "tidy"
OURS = ("src", "tests", "fuzz", "bench")


@dataclass
class Unit:
    target: str
    flags: list[str]
    sources: list[Path] = field(default_factory=list)

    def write(self) -> Path:
        path = BUILD / "tidy" / f"{self.target}.cpp"
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(f'#include "{source}"\n' for source in sorted(self.sources)))
        return path


def is_within(path: Path, folders: list[str] | tuple[str, ...]) -> bool:
    return any(path.is_relative_to(ROOT / folder) for folder in folders)


def parsing_flags(command: str) -> list[str]:
    """The part of a compile command that decides how the source is read."""
    words = shlex.split(command)
    system = [f"-isystem{words[index + 1]}" for index, word in enumerate(words) if word == "-isystem"]
    return [word for word in words if word.startswith(("-I", "-D", "-std="))] + system


def sources_in(compiled: Path) -> list[Path]:
    """A unity build compiles files that only include the sources."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', compiled.read_text())]


def find_units(folders: list[str]) -> list[Unit]:
    units: dict[str, Unit] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        sources = [source for source in sources_in(Path(entry["file"]).resolve()) if is_within(source, OURS)]
        target = re.search(r"CMakeFiles/([^/ ]+)\.dir/", entry["command"])
        if target and sources:
            units.setdefault(target[1], Unit(target[1], parsing_flags(entry["command"]))).sources += sources
    return [unit for unit in units.values() if not folders or any(is_within(s, folders) for s in unit.sources)]


def fingerprint(unit: Unit, path: Path, version: bytes) -> str:
    command = ["c++", "-E", "-P", "-C", "-dD", "-fdirectives-only", *unit.flags, str(path)]
    text = subprocess.run(command, capture_output=True, check=False)
    content = version + CONFIG.read_bytes() + text.stdout + text.stderr
    return hashlib.sha256(content.replace(bytes(ROOT), b"")).hexdigest()


def check(unit: Unit, version: bytes) -> bool:
    path = unit.write()
    stamp = PASSED / fingerprint(unit, path, version)
    if stamp.exists():
        return True
    ours = f"^{re.escape(str(ROOT))}/({'|'.join(OURS)})/"
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", f"--header-filter={ours}", str(path), "--"]
    done = subprocess.run([*command, *unit.flags], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(f"In {unit.target}, read as one unit:\n{done.stdout or done.stderr}", flush=True)
        return False
    stamp.touch()
    return True


def ninja(*targets: str) -> None:
    done = subprocess.run(["ninja", "-C", str(BUILD), *targets], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)


def main(folders: list[str]) -> int:
    ninja("build.ninja")
    units = find_units(folders)
    if units:  # generated headers must exist
        ninja(*(f"cmake_object_order_depends_target_{unit.target}" for unit in units))
    PASSED.mkdir(parents=True, exist_ok=True)
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, check=True).stdout.splitlines()[0]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: check(unit, version), units))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
