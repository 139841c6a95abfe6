"""The steps that each module goes through."""

from pathlib import Path

import yaml

from sandbox import Aws

from .cases import Case, Doc
from .cloud import Cloud
from .estate import Estate, Fault, make_surroundings

__all__ = ["Fault", "prove"]


def check(what: str, faults: object) -> None:
    if faults:
        raise Fault(f"{what}: {faults}")


def parts_with(row: Doc, *actions: str) -> set[str]:
    """Of those that are objects in the cloud."""
    check("graft failed", row["error"])
    return {
        part["id"].removeprefix("m/")
        for part in row["parts"]
        if part["action"] in actions and part["object"].startswith("aws_")
    }


def adopt(estate: Estate, ledger: str, module: Doc) -> Doc:
    """If graft asks for `imports`, they are pasted once, into `module`."""
    row = estate.graft("apply", ledger, module)
    _, heading, block = (row["error"] or "").partition("\n  imports:\n")
    if not heading:
        return row
    module["imports"] = yaml.safe_load(block)
    return estate.graft("apply", ledger, module)


def differences(before: dict[str, Doc], after: dict[str, Doc]) -> list[str]:
    return [
        f"{address}.{name}: {value} -> {after.get(address, {}).get(name)}"
        for address, attributes in before.items()
        for name, value in attributes.items()
        if (value or None) != (after.get(address, {}).get(name) or None) and name != "latest_restorable_time"
    ]


def tagged(objects: dict[str, Doc], key: str) -> set[str]:
    return {address for address, attributes in objects.items() if key in (attributes.get("tags") or {})}


def go_through(aws: Aws, estate: Estate, case: Case, surroundings: dict[str, str]) -> str:
    estate.tofu("apply", "-auto-approve", variables=case.variables(surroundings))
    made = estate.objects()

    aws.calls.clear()
    module: Doc = {"vars": case.variables(surroundings)}
    row = adopt(estate, "whole", module)
    check("not adopted", made.keys() - parts_with(row, "adopt"))
    check("adoption wrote", aws.writes())

    estate.tofu("apply", "-auto-approve", variables=case.variables(surroundings, theirs="x"))
    found = estate.objects()
    aws.calls.clear()
    row = estate.graft("apply", "whole", module | {"vars": case.variables(surroundings, team="a")})
    check("a new tag made or removed", parts_with(row, "create", "replace", "delete"))
    writes = sorted(set(aws.writes()))
    changed = estate.objects()
    check("the foreign tag is gone", tagged(found, "theirs") - tagged(changed, "theirs"))
    check("the new tag is missing", tagged(found, "theirs") - tagged(changed, "team"))

    check("not released", made.keys() - parts_with(estate.graft("destroy", "whole"), "release"))
    check("destroy left it changed", differences(found, estate.objects()))

    estate.tofu("destroy", "-auto-approve", *(f"-target={address}" for address in case.lose))
    lost = made.keys() - estate.objects().keys()
    half = {"vars": module["vars"]}
    row = adopt(estate, "half", half)
    check(f"of {sorted(lost)}, wrongly made or not made", parts_with(row, "create", "replace", "delete") ^ lost)

    pasted, pasted_for_half = (len(each.get("imports", {})) for each in (module, half))
    whole = f"{len(made)} parts, {pasted} pasted; a tag took {' '.join(writes)}"
    return f"{whole}; {len(lost)} lost and made again, {pasted_for_half} pasted"


def prove(folder: Path, case: Case, program: str, scratch: Path) -> str:
    aws = Cloud(scratch)
    try:
        surroundings = make_surroundings(aws, scratch)
        return go_through(aws, Estate(aws, folder, case.source, program, scratch), case, surroundings)
    finally:
        aws.stop()
