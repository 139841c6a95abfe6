"""The call that lists a type's objects: what it is sent, and where its reply has them."""

import re
from typing import Any

from .services import protocol_of, squashed

type Line = dict[str, Any]

_TOKENS = ("nexttoken", "marker", "nextmarker", "position", "pagetoken", "nextpagetoken", "paginationtoken")
_SHOWN = re.compile(r"(.*_)?(name|id|arn|uri)")


def plurals(noun: str) -> list[str]:
    return [noun + "s", noun + "es", noun[:-1] + "ies", noun + "summaries"]


def operation_for(model: Any, noun: list[str], hint: Line) -> Any:
    names = {name.lower(): name for name in model.operation_names}
    wanted = [verb + plural for verb in ("list", "describe", "get") for plural in plurals("".join(noun))]
    found = next(
        (names[each] for each in ([hint["call"].lower()] if "call" in hint else wanted) if each in names), None
    )
    return found and model.operation_model(found)


def wire_name(protocol: str, name: str, shape: Any) -> str:
    return name if protocol == "json" else str(shape.serialization.get("name", name))


def argument_name(protocol: str, name: str, shape: Any) -> str:
    wire = wire_name(protocol, name, shape)
    return str(shape.serialization.get("queryName", wire[0].upper() + wire[1:])) if protocol == "ec2" else wire


def field_for(name: str, fields: dict[str, Any]) -> str | None:
    """An API's "identifier" is a provider's id or ARN."""
    plain = squashed(name)
    spellings = [plain, *(plain.replace("identifier", ending) for ending in ("id", "arn")), plain.removesuffix("name")]
    by_spelling = {squashed(field): field for field in fields}
    return next((by_spelling[each] for each in spellings if each in by_spelling), None)


def request_of(protocol: str, operation: Any, fields: dict[str, Any], hint: Line) -> Line | None:
    """None if the call needs something that a declaration does not have."""
    line: Line = {"query": {}, "body": {}}
    path, _, fixed_query = operation.http["requestUri"].partition("?")
    given = dict(hint.get("with", {}))
    shape = operation.input_shape
    for name, member in shape.members.items() if shape else ():
        field = field_for(name, fields) if member.type_name == "string" else None
        is_required = name in shape.required_members
        is_parent = field and fields[field].get("required") and field.endswith(("_id", "_arn"))
        if name in given:
            value = given.pop(name)
        elif field and (is_required or is_parent):
            value = f"{{{field}}}"
        elif is_required and name.lower() == "maxresults":
            value = member.metadata.get("max", 50)
        elif is_required:
            return None
        else:
            continue
        place, wire = member.serialization.get("location", "body"), argument_name(protocol, name, member)
        if place == "uri":
            path = path.replace(f"{{{wire}}}", value)
        elif place == "header":
            return None
        elif value is not None:
            line["query" if place == "querystring" else "body"][wire] = value
    line["body"] |= given
    if fixed_query or operation.endpoint or (protocol == "rest-xml" and line["body"]):
        return None
    return ({"method": operation.http["method"], "path": path} if protocol.startswith("rest") else {}) | line


def members_below(protocol: str, shape: Any, depth: int) -> list[tuple[list[str], str, Any]]:
    """Each member down to that depth, with its path on the wire."""
    found = []
    for name, member in shape.members.items():
        # A payload is the document's root, which no path names.
        path = [] if shape.serialization.get("payload") == name else [wire_name(protocol, name, member)]
        found.append((path, name, member))
        if member.type_name == "structure" and depth > 1:
            found += [(path + rest, *more) for rest, *more in members_below(protocol, member, depth - 1)]
    return found


def members_of_reply(protocol: str, operation: Any) -> tuple[list[str], list[tuple[list[str], str, Any]]]:
    """With the path of the element that wraps them."""
    output = operation.output_shape
    if not output:
        return [], []
    top = [output.serialization["resultWrapper"]] if protocol == "query" else []
    return top, members_below(protocol, output, 2 if "payload" in output.serialization else 1)


def reply_of(protocol: str, operation: Any, noun: list[str], fields: dict[str, Any], hint: Line) -> Line | None:
    top, members = members_of_reply(protocol, operation)
    lists = [each for each in members if each[2].type_name == "list"]
    if len(lists) > 1:
        lists = [each for each in lists if noun[-1][:-1] in each[1].lower() or each[1] == "items"]
    if len(lists) != 1:
        return None
    [(path, _, listed)] = lists
    if not protocol.endswith("json") and not listed.serialization.get("flattened"):
        path = [*path, listed.member.serialization.get("name", "member")]
    line: Line = {"each": ".".join(top + path)}
    if listed.member.type_name == "structure":
        line |= item_of(protocol, listed.member, noun, fields, hint)
        if not line["ids"]:
            return None
    elif listed.member.type_name != "string":
        return None
    return line


def paging_of(protocol: str, operation: Any) -> Line | None:
    """None if the call has pages, and its reply does not name the next."""
    arguments = operation.input_shape.members if operation.input_shape else {}
    asked = next((name for name in arguments if name.lower() in _TOKENS), None)
    if asked is None:
        return {}
    top, members = members_of_reply(protocol, operation)
    tokens = sorted((each for each in members if each[1].lower() in _TOKENS), key=lambda each: "ext" not in each[1])
    if not tokens:
        return None
    place = "query" if arguments[asked].serialization.get("location") == "querystring" else "body"
    return {"next": {"from": ".".join(top + tokens[0][0]), place: argument_name(protocol, asked, arguments[asked])}}


def item_of(protocol: str, item: Any, noun: list[str], fields: dict[str, Any], hint: Line) -> Line:
    """The members that may be its id, those that repeat a field, and the one that tells that it was deleted."""
    texts: dict[str, str] = {}
    for path, name, member in sorted(members_below(protocol, item, 2), key=lambda each: len(each[0])):
        is_own = len(path) == 1 or len(item.members) <= 2 or name in ("Code", "State")  # a list may wrap each object
        if member.type_name == "string" and is_own:
            texts.setdefault(squashed(name), ".".join(path))
    runs = ["".join(noun[start:]) for start in range(len(noun) + 1)]
    names = [squashed(each) for each in hint.get("ids", [])] or [run + end for end in ("id", "arn") for run in runs]
    shown = {field: texts.get(squashed(field)) for field in fields if _SHOWN.fullmatch(field)}
    if "name" in fields:
        shown["name"] = next((texts[run + "name"] for run in runs if run + "name" in texts), None)
    states = [run + end for end in ("state", "status") for run in runs] + ["code"]
    return {
        "ids": [texts[name] for name in names if name in texts],
        "shows": {field: member for field, member in shown.items() if member},
        "state": next((texts[name] for name in states if name in texts), None),
    }


def line_for(model: Any, noun: list[str], block: Any, hint: Line, only_names: bool) -> Line | None:
    """Names are looked for anywhere in a reply, so for them its shape does not matter."""
    protocol, operation = protocol_of(model), operation_for(model, noun, hint)
    if not protocol or not operation:
        return None
    fields = {
        name: field
        for name, field in block.get("attributes", {}).items()
        if field.get("type") == "string" and name != "id" and (field.get("required") or field.get("optional"))
    }
    request = request_of(protocol, operation, fields, hint)
    reply = {} if only_names else reply_of(protocol, operation, noun, fields, hint)
    paging = paging_of(protocol, operation)
    if request is None or reply is None or paging is None:
        return None
    line = {"service": model.service_name, "call": operation.name} | request | reply | paging
    line |= {key: hint.get(key) for key in ("key", "where")}
    if unknown := set(hint.get("key", [])) - block["attributes"].keys() - block.get("block_types", {}).keys():
        raise ValueError(f"{'_'.join(noun)} has no {unknown}")
    return {key: value for key, value in line.items() if value}
