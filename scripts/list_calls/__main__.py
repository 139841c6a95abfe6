"""Usage: python -m scripts.list_calls SCHEMAS

SCHEMAS is what `tofu providers schema -json` prints. The models are those of the installed botocore.
"""

import json
import sys
from pathlib import Path
from typing import Any

import botocore
import yaml

from .calls import line_for
from .services import Services

CATALOG = Path(__file__).resolve().parents[2] / "catalog"
PATTERNS = yaml.safe_load((CATALOG / "derived" / "aws.yaml").read_text())
HINTS = yaml.safe_load((Path(__file__).parent / "hints.yaml").read_text())


def needs_a_list(types: dict[str, Any]) -> list[str]:
    """The types outside the catalog whose import id cannot be made of declared fields."""
    catalogued = {name for path in (CATALOG / "types").glob("aws*.yaml") for name in yaml.safe_load(path.read_text())}
    spelt = {name for name, forms in PATTERNS.items() if all("{@id}" not in form for form in forms)}
    return sorted((types.keys() - catalogued - spelt - set(HINTS["none"])) | HINTS["types"].keys())


def main(schemas: str) -> None:
    providers = json.loads(Path(schemas).read_text())["provider_schemas"]
    [types] = (each["resource_schemas"] for source, each in providers.items() if source.endswith("/aws"))
    services = Services(HINTS["services"])
    lines = {}
    for name in needs_a_list(types):
        hint = HINTS["types"].get(name, {})
        found = (line_for(each, noun, types[name]["block"], hint) for each, noun in services.candidates(name))
        if line := next(filter(None, found), None):
            if PATTERNS.get(name, [""])[0].startswith("arn:"):
                line.get("ids", []).sort(key=lambda member: not member.lower().endswith("arn"))
            lines[name] = line
        elif hint:
            sys.exit(f"the hint for {name} gives no call")
    print(f"{len(lines)} types have a list call")
    lines |= {name: services.describe(name) for name in sorted({line["service"] for line in lines.values()})}
    text = "# AWS's list calls and then their services, as scripts/list_calls derives them. graft reads one line at a time.\n"
    text += f"# The source: the API models in botocore {botocore.__version__}\n"
    text += "".join(f"{name}: {json.dumps(line)}\n" for name, line in lines.items())
    (CATALOG / "derived" / "aws_lists.yaml").write_text(text)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
