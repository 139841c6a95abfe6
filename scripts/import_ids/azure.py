"""Patterns from the examples on the Azure provider's import pages, whose ids are pairs of a kind and a name."""

import re
from collections.abc import Iterable

from .schema import Patterns, Type, Types, snake_case

_FIXED_NAMES = ("default", "current", "Default", "ActiveDirectory", "activeDirectory", "policy")


def _field_for(kind: str, fields: list[str]) -> str | None:
    """The one field that is named after a kind of parent, or the only field that there is."""
    stems = [word[:5] for word in snake_case(kind).split("_")]
    scores = {field: sum(stem.rstrip("s") in field for stem in stems) for field in fields}
    best = [field for field in fields if scores[field] == max(scores.values())]
    return best[0] if len(best) == 1 else None


def _from_names(pairs: list[list[str]], open_pairs: list[int], type: Type) -> bool:
    fields = [field for field in type.required("_name") if field != "resource_group_name"]
    for index in open_pairs:
        field = "resource_group_name" if pairs[index][0] == "resourceGroups" else _field_for(pairs[index][0], fields)
        if not field:
            return False
        pairs[index][1] = f"{{{field}}}"
        fields = [each for each in fields if each != field]
    return True


def _pattern(example: str, type: Type) -> str:
    steps = example.strip("/").split("/")
    if steps[0] != "subscriptions" or len(steps) % 2 or re.search(r"[|;]", example):
        return ""
    pairs = [list(pair) for pair in zip(steps[::2], steps[1::2], strict=True)]
    pairs[0][1] = "{@account}"
    if type.required().count("name"):
        pairs[-1][1] = "{name}"
    elif pairs[-1][1] not in _FIXED_NAMES:
        return ""
    parents = [
        index for index, (kind, name) in enumerate(pairs[1:-1], 1) if kind != "providers" and name not in _FIXED_NAMES
    ]
    if not parents or "resource_group_name" in type.required():
        return "/" + "/".join(map("/".join, pairs)) if _from_names(pairs, parents, type) else ""
    parent = _field_for(pairs[parents[-1]][0], type.required("_id") + type.required("scope"))
    return f"{{{parent}}}/" + "/".join(map("/".join, pairs[parents[-1] + 1 :])) if parent else ""


def from_pages(pages: Iterable[tuple[str, str]], types: Types) -> Patterns:
    patterns = {}
    for _, page in pages:
        for name, example in re.findall(r"^terraform import (\w+)\.\S+ +\"?([^\s\"]+)", page, re.MULTILINE)[:1]:
            if name in types and types[name].fits(pattern := _pattern(example, types[name])):
                patterns[name] = [pattern]
    return patterns
