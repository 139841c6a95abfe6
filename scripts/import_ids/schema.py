"""A type's fields, and what makes a pattern fit them."""

import re
from dataclasses import dataclass
from typing import Any

ASSIGNED = "{@id}"
type Patterns = dict[str, list[str]]


@dataclass
class Type:
    name: str
    attributes: dict[str, Any]

    def can_set(self, field: str) -> bool:
        attribute = self.attributes.get(field, {})
        is_given = attribute.get("required") or (attribute.get("optional") and field != "id")
        return bool(is_given) and attribute["type"] in ("string", "number") and not attribute.get("sensitive")

    def is_computed(self, field: str) -> bool:
        return field == "id" or (field in self.attributes and not self.can_set(field))

    def required(self, ending: str = "") -> list[str]:
        fields = (name for name, attribute in self.attributes.items() if attribute.get("required"))
        return [name for name in fields if name.endswith(ending) and self.can_set(name)]

    def is_called(self, noun: str) -> bool:
        return self.name.replace("_", "").endswith(noun.replace("_", ""))

    def own_name(self) -> str | None:
        named = (name for name in self.attributes if name.endswith("_name") and self.is_called(name[:-5]))
        return next((name for name in (*named, "name") if self.can_set(name)), None)

    def fits(self, pattern: str) -> bool:
        """Whether it names something, and only fields that can be declared."""
        placeholders = re.findall(r"\{([^{}]*)\}", pattern)
        names = (name for placeholder in placeholders for name in placeholder.split("|"))
        is_whole = pattern.count("{") == pattern.count("}") == len(placeholders) > 0
        return is_whole and all(name.startswith("@") or self.can_set(name) for name in names)


type Types = dict[str, Type]


def snake_case(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", text.replace("'s ", " "))
    return re.sub(r"[^a-z0-9]+", "_", spaced.lower()).strip("_")


def looks_drawn(example: str) -> bool:
    """Whether a cloud, and no person, would have chosen this text."""
    words = re.split(r"[^A-Za-z0-9]+", example)
    return any(len(word) >= 5 and len(re.findall(r"\d", word)) >= 2 for word in words) or "xxxx" in example.lower()
