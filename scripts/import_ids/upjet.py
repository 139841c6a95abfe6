"""Patterns from the external-name tables of Crossplane's upjet providers."""

import re

from .schema import ASSIGNED, Patterns, Type, Types

_FACTS = {
    "setup.configuration.subscription_id": "{@account}",
    "setup.configuration.region": "{@region}",
    "setup.client_metadata.account_id": "{@account}",
    "setup.client_metadata.partition": "{@partition}",
    "parameters.region": "{@region}",
    "parameters.catalog_id": "{catalog_id|@account}",
    "parameters.aws_account_id": "{aws_account_id|@account}",
}


def _from_template(template: str, name: str) -> str:
    def placeholder(match: re.Match[str]) -> str:
        if match[1] == "external_name":
            return f"{{{name}}}" if name else ASSIGNED
        return _FACTS.get(match[1], f"{{{match[1].removeprefix('parameters.')}}}")

    return re.sub(r"\{\{\s*\.([\w.]+)\s*\}\}", placeholder, template)


def _pattern(kind: str, arguments: str, type: Type) -> str:
    texts: list[str] = re.findall(r'"([^"]*)"', arguments)
    if kind in ("NameAsIdentifier", "frameworkNameAsIdentifier"):
        return "{name}"
    if kind == "ParameterAsIdentifier":
        return _FACTS.get(f"parameters.{texts[0]}", f"{{{texts[0]}}}")
    if kind == "FormattedIdentifierFromProvider":
        return texts[0].join(f"{{{field}}}" for field in texts[1:])
    if kind == "FormattedIdentifierUserDefinedNameLast":
        return texts[1].join(f"{{{field}}}" for field in (*texts[2:], texts[0]))
    if not kind.startswith("TemplatedString") or not texts:
        return ""
    name = texts.pop(0) if kind == "TemplatedStringAsIdentifier" else ""
    if "ARNTemplate" in arguments and len(texts) == 2:
        region = "{@region}" if "fullARNTemplate" in arguments else ""
        texts = [f"arn:{{@partition}}:{texts[0]}:{region}:{{@account}}:{texts[1]}"]
    pattern = _from_template(texts[0], name) if len(texts) == 1 else ""
    # There a nameless external name is often the object's own name, which upjet leaves among the fields.
    return "" if ASSIGNED in pattern and type.own_name() else pattern


def from_table(source: str, types: Types) -> Patterns:
    patterns = {}
    for name, kind, arguments in re.findall(r'^\s*"(\w+)":\s*(?:config\.)?(\w+)(.*)$', source, re.MULTILINE):
        if name in types and types[name].fits(pattern := _pattern(kind, arguments, types[name])):
            patterns[name] = [pattern]
    return patterns
