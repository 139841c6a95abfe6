"""Writes the tables in docs/ that come from catalog/. Usage: compatibility.py [--check]

A page asks for a table with `<!-- table: NAME -->`, and ends it with `<!-- end -->`.
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[1]
Table = list[list[str]]  # the first row is the heading


def catalog(name: str) -> Any:
    return yaml.safe_load((ROOT / "catalog" / name).read_text())


def kro_keys(part: str) -> Table:
    return [["Key", "In graft"], *([f"`{key}`", meaning] for key, meaning in catalog("kro.yaml")[part].items())]


TABLES: dict[str, Callable[[], Table]] = {
    "kro schema": lambda: kro_keys("schema"),
    "kro resource": lambda: kro_keys("resource"),
}


def render(request: re.Match[str]) -> str:
    heading, *rows = (f"| {' | '.join(row)} |" for row in TABLES[request[1]]())
    rule = "|---" * (heading.count("|") - 1) + "|"
    return "\n".join([f"<!-- table: {request[1]} -->", heading, rule, *rows, "<!-- end -->"])


def main(only_check: bool) -> None:
    for page in sorted((ROOT / "docs").glob("*.md")):
        text = page.read_text()
        current = re.sub(r"<!-- table: (.+?) -->.*?<!-- end -->", render, text, flags=re.DOTALL)
        if current != text and only_check:
            sys.exit(f"docs/{page.name} is stale: run scripts/in-sandbox scripts/compatibility.py")
        if current != text:
            page.write_text(current)


if __name__ == "__main__":
    main("--check" in sys.argv[1:])
