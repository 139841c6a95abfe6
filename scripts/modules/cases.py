"""What each module is given."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import Any

import yaml

type Doc = dict[str, Any]


@dataclass
class Case:
    name: str
    source: str  # the module's folder, within the one that is given
    lose: list[str]  # the addresses that the half-lost estate lacks
    vars: Doc = field(default_factory=dict)

    def variables(self, surroundings: dict[str, str], **tags: str) -> Doc:
        filled: Doc = json.loads(Template(json.dumps(self.vars)).safe_substitute(surroundings))
        return filled | {"tags": filled.get("tags", {}) | tags}


def read_cases(path: Path) -> list[Case]:
    return [Case(name, **case) for name, case in yaml.safe_load(path.read_bytes()).items()]
