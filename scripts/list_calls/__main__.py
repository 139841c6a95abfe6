"""Usage: python -m scripts.list_calls SCHEMAS

SCHEMAS is what `tofu providers schema -json` prints. The models are those of the installed botocore.
"""

import json
import sys
from pathlib import Path
from typing import Any

import botocore
import yaml

from .calls import Line, line_for
from .services import Services

CATALOG = Path(__file__).resolve().parents[2] / "catalog"
PATTERNS = yaml.safe_load((CATALOG / "derived" / "aws.yaml").read_text())
HINTS = yaml.safe_load((Path(__file__).parent / "hints.yaml").read_text())


def needs_a_list(types: dict[str, Any]) -> list[str]:
    """The types outside the catalog whose import id cannot be made of declared fields."""
    catalogued = {name for path in (CATALOG / "types").glob("aws*.yaml") for name in yaml.safe_load(path.read_text())}
    spelt = {name for name, forms in PATTERNS.items() if all("{@id}" not in form for form in forms)}
    return sorted((types.keys() - catalogued - spelt - set(HINTS["none"])) | HINTS["types"].keys())


def has_a_name(type: str, block: dict[str, Any]) -> bool:
    """Such a name may be made up, from a prefix or a random value."""
    noun = type.rpartition("_")[2]
    fields = {
        name for name, field in block.get("attributes", {}).items() if field.get("required") or field.get("optional")
    }
    return any(name in fields for name in ("name", "identifier", f"{noun}_name", f"{noun}_identifier")) or any(
        f"{name}_prefix" in fields for name in fields
    )


def first_line(services: Services, name: str, block: dict[str, Any], hint: Line, only_names: bool) -> Line | None:
    found = (line_for(model, noun, block, hint, only_names) for model, noun in services.candidates(name))
    return next(filter(None, found), None)


def main(schemas: str) -> None:
    providers = json.loads(Path(schemas).read_text())["provider_schemas"]
    [types] = (each["resource_schemas"] for source, each in providers.items() if source.endswith("/aws"))
    services = Services(HINTS["services"])
    lines = {}
    for name in needs_a_list(types):
        hint = HINTS["types"].get(name, {})
        if line := first_line(services, name, types[name]["block"], hint, only_names=False):
            if PATTERNS.get(name, [""])[0].startswith("arn:"):
                line.get("ids", []).sort(key=lambda member: not member.lower().endswith("arn"))
            lines[name] = line
        elif hint:
            sys.exit(f"the hint for {name} gives no call")
    print(f"{len(lines)} types have a list call")
    for name in sorted(types.keys() - lines.keys()):
        hint, block = HINTS["names"].get(name), types[name]["block"]
        if hint is None and not has_a_name(name, block):
            continue
        if line := first_line(services, name, block, hint or {}, only_names=True):
            lines[name] = line
        elif hint is not None:
            sys.exit(f"the hint for {name} gives no call")
    print(f"{len(lines)} with those that only list names")
    lines |= {name: services.describe(name) for name in sorted({line["service"] for line in lines.values()})}
    text = "# AWS's list calls and then their services, as scripts/list_calls derives them. One line each.\n"
    text += f"# The source: the API models in botocore {botocore.__version__}\n"
    text += "".join(f"{name}: {json.dumps(line)}\n" for name, line in lines.items())
    (CATALOG / "derived" / "aws_lists.yaml").write_text(text)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
