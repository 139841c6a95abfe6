"""Each part of a module passes the lifecycle by its own origin. Terraform's state stands in for the cloud here."""

import json

import pytest
from terraform_tools import changes, module, tofu_apply


def part(name, value="a", key="1"):
    """Another `value` is an update, and another `key` a replacement."""
    return f'resource "terraform_data" "{name}" {{\n input = "{value}"\n triggers_replace = "{key}"\n}}\n'


def declared(graft, text, **lifecycle):
    return module(graft, lifecycle, inline=text, backend={"local": {"path": "theirs/terraform.tfstate"}})


def live(graft):
    state = json.loads((graft.folder / "theirs/terraform.tfstate").read_text())
    found = {resource["name"]: resource["instances"][0]["attributes"] for resource in state["resources"]}
    return {name: (attributes["id"], attributes["input"]["value"]) for name, attributes in found.items()}


@pytest.fixture
def theirs(graft):
    tofu_apply(graft, "theirs", part("theirs"))
    return live(graft)


@pytest.mark.parametrize(
    ("text", "lifecycle", "complaint"),
    [
        (part("theirs", key="2"), {}, "triggers_replace cannot be changed in place"),
        (part("other"), {}, "terraform_data.theirs is adopted, and the module would delete it"),
        (part("theirs"), {"adopt": False}, "this stack did not create it"),
        (part("theirs") + part("new"), {"create": "never"}, "terraform_data.new does not exist"),
    ],
    ids=["replace", "delete", "adopt", "create"],
)
def test_what_the_lifecycle_forbids_is_refused(graft, theirs, text, lifecycle, complaint):
    assert complaint in graft.apply(declared(graft, text, **lifecycle), code=1).err
    assert live(graft) == theirs


def test_a_part_that_graft_replaced_is_its_own(graft, theirs):
    graft.apply(declared(graft, part("theirs", key="2"), replace="whenNeeded"))
    assert live(graft)["theirs"] != theirs["theirs"]
    graft.destroy()
    assert live(graft) == {}


def test_a_part_that_leaves_is_released_if_the_lifecycle_says_so(graft, theirs):
    result = graft.apply(declared(graft, part("other"), delete="release"))
    assert changes(result)["terraform_data.theirs"]["before"] is None
    assert list(live(graft)) == ["other"]


def test_without_leave_to_update_a_difference_is_reported_and_a_missing_part_is_made(graft, theirs):
    watched = graft.apply(declared(graft, part("theirs", "b"), role="watcher"))
    assert changes(watched)["terraform_data.theirs.input"]["after"] == "b" and live(graft) == theirs
    graft.apply(declared(graft, part("theirs", "b") + part("new"), update="never"))
    assert live(graft)["theirs"] == theirs["theirs"] and "new" in live(graft)


def test_an_initial_attribute_is_not_enforced(graft, theirs):
    source = declared(graft, part("theirs", "b"), initial=["terraform_data.theirs.input"])
    graft.apply(source)
    graft.plan(source, "--detailed-exitcode")
    assert graft.destroy().actions == {"m": "release"} and live(graft) == theirs


def test_a_saved_plan_does_not_cover_an_attribute_that_it_did_not_name(graft, theirs):
    source = declared(graft, part("theirs") + part("new"))
    graft.run("plan", *graft.input(source), "--out", "plan")
    tofu_apply(graft, "theirs", part("theirs", "b"))
    graft.run("apply", "--plan", "plan", "--yes", code=1)
    assert live(graft) == {"theirs": (theirs["theirs"][0], "b")}
