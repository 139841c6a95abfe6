"""Prints stack.schema.json: the CRD's schema, with editor.yaml laid over it."""

import json
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent


def without_extensions(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {key: without_extensions(part) for key, part in schema.items() if not key.startswith("x-kubernetes-")}


def merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: merged(under.get(key), part) for key, part in over.items()}


def main() -> None:
    crd = yaml.safe_load((HERE.parent / "catalog/controller/stack.yaml").read_text())
    schema = without_extensions(crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"])
    schema["properties"]["status"] = {"description": "What the controller last found. graft ignores it in a file."}
    print(json.dumps(merged(schema, yaml.safe_load((HERE / "editor.yaml").read_text())), indent=2))


if __name__ == "__main__":
    main()
