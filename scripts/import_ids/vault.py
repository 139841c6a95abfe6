"""Patterns from the examples on the Vault provider's import pages, whose ids are paths: a mount, a kind and a name."""

import re
from collections.abc import Iterable

from .schema import ASSIGNED, Patterns, Type, Types, looks_drawn

_MOUNTS = ("backend", "mount", "path")
_NAMES = ("name", "role_name", "role", "username", "groupname", "group_name", "team", "user", "roleset", "cert_name")


def _pattern(example: str, type: Type) -> str:
    steps = example.split("/")
    mount = next((field for field in _MOUNTS if type.can_set(field)), None)
    name = next((field for field in _NAMES if field in type.required()), None)
    if looks_drawn(steps[-1]):
        return ASSIGNED if len(steps) == 1 else ""
    if len(steps) == 1:
        is_whole = not (name and mount) and steps != ["id"] and set(type.required("scope")) <= {name}
        return f"{{{name or mount}}}" if is_whole else ""
    start = 1 if steps[0] == "auth" else 0
    if len(steps) - start > 4 or not (mount or steps[1] == "token") or "example" in "".join(steps[start + 1 : -1]):
        return ""
    if mount:
        steps[start] = f"{{{mount}}}"
    if name:
        steps[-1] = f"{{{name}}}"
    return "/".join(steps) if name or "config" in steps[start + 1 :] else ""


def from_pages(pages: Iterable[tuple[str, str]], types: Types) -> Patterns:
    patterns = {}
    for _, page in pages:
        for name, example in re.findall(r"terraform import (\w+)\.\S+ +\"?([^\s\"]+)", page)[:1]:
            if name in types and types[name].fits(pattern := _pattern(example, types[name])):
                patterns[name] = [pattern]
    return patterns
