"""Patterns from the Google provider's import pages, which list the forms of an id, the fullest first."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from .schema import ASSIGNED, Patterns, Type, Types

_DEFAULTS = {"project": "@account", "region": "@region", "zone": "@zone"}


def _pattern(form: str, type: Type) -> str:
    def placeholder(match: re.Match[str]) -> str:
        field = "project" if match[1] == "project_id" and not type.can_set("project_id") else match[1]
        if field in _DEFAULTS and type.can_set(field):
            return f"{{{field}|{_DEFAULTS[field]}}}"
        return ASSIGNED if type.is_computed(field) else f"{{{field}}}"

    return re.sub(r"\{\{%?(\w+)\}\}", placeholder, form)


def from_pages(pages: Iterable[tuple[str, str]], types: Types) -> Patterns:
    patterns = {}
    for path, page in pages:
        name = "google_" + PurePath(path).name.partition(".")[0].removeprefix("google_")
        form = re.search(r"^\* `([^`\s]*\{\{[^`\s]*)`\s*$", page.partition("\n## Import")[2], re.MULTILINE)
        if name in types and form and types[name].fits(pattern := _pattern(form[1], types[name])):
            patterns[name] = [pattern]
    return patterns
