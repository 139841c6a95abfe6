"""schema/stack.schema.json accepts what graft accepts, and flags what graft refuses."""

import json
import re
import subprocess
import sys

import jsonschema
import pytest
import yaml
from harness import ROOT, cloud, config_map, kube

SCHEMA = json.loads((ROOT / "schema/stack.schema.json").read_text())
SPEC = SCHEMA["properties"]["spec"]
RESOURCE = SPEC["properties"]["resources"]["items"]
LIFECYCLE = RESOURCE["properties"]["lifecycle"]
STRAY = {"qqqqqqqqqqqq": 1}
MAP = kube("c", config_map("c", "default"))


def faults(document):
    return [error.message for error in jsonschema.Draft7Validator(SCHEMA).iter_errors(document)]


def listed_after(lead, graft, document):
    """graft's error names all that it would take in the wrong thing's place."""
    assert faults(document)
    return set(re.search(f"{lead} (.+)", graft.run("validate", *graft.input(document), code=1).err)[1].split(", "))


def test_it_is_sound_and_made_from_todays_crd():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    made = subprocess.run([sys.executable, ROOT / "schema/merge.py"], capture_output=True, check=True).stdout
    assert json.loads(made) == SCHEMA, "run `make schema`"


def test_it_accepts_every_stack_of_the_examples_and_the_manual():
    texts = [path.read_text() for path in (ROOT / "examples").rglob("*.yaml")]
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        texts += re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    documents = [each for text in texts if "kind: Stack" in text for each in yaml.safe_load_all(text)]
    stacks = [each for each in documents if isinstance(each, dict) and each.get("kind") == "Stack"]
    assert len(stacks) >= 3 and [fault for stack in stacks for fault in faults(stack)] == []


def in_target(graft, target):
    return graft.stack(MAP | {"target": "t"}, targets={"t": target})


PLACES = {
    "document": (SCHEMA, lambda graft: graft.stack(MAP) | STRAY),
    "spec": (SPEC, lambda graft: graft.stack(MAP, **STRAY)),
    "resource": (RESOURCE, lambda graft: graft.stack(MAP | STRAY)),
    "lifecycle": (LIFECYCLE, lambda graft: graft.stack(MAP | {"lifecycle": STRAY})),
    "module": (RESOURCE["properties"]["module"], lambda graft: graft.stack({"id": "m", "module": STRAY})),
    "state": (
        RESOURCE["properties"]["terraformState"],
        lambda graft: graft.stack({"id": "s", "terraformState": STRAY}),
    ),
    "cluster": (SCHEMA["definitions"]["cluster"], lambda graft: in_target(graft, {"kubernetes": STRAY})),
}


@pytest.mark.parametrize("place", PLACES)
def test_it_has_the_keys_that_graft_reads(graft, place):
    schema, with_a_stray_key = PLACES[place]
    assert listed_after("the keys are", graft, with_a_stray_key(graft)) == schema["properties"].keys()


@pytest.mark.parametrize("key", [key for key, schema in LIFECYCLE["properties"].items() if "enum" in schema])
def test_it_has_the_words_that_graft_reads(graft, key):
    stack = graft.stack(MAP | {"lifecycle": {key: "qqq"}})
    assert listed_after("it is one of", graft, stack) == set(LIFECYCLE["properties"][key]["enum"])


@pytest.mark.parametrize(
    ("resource", "is_sound"),
    [
        ({"id": "bare"}, False),
        (MAP | {"type": "random_id"}, False),
        (MAP | {"fields": {}}, False),
        ({"id": "d", "data": "external", "fields": {"program": ["true"]}}, True),
        ({"id": "d", "data": "external", "fields": {"program": ["true"]}, "find": {"id": "x"}}, False),
        (MAP | {"id": "a b"}, False),
        (MAP | {"readyWhen": "yes, please"}, False),
        (MAP | {"forEach": [{"a": [1], "b": [2]}]}, False),
        (MAP | {"includeWhen": "${true}", "readyWhen": [True], "forEach": {"a": [1]}}, True),
        (cloud("r", "random_id") | {"fields": '${{"byte_length": 8}}', "lifecycle": {"initial": "a,b"}}, True),
    ],
)
def test_it_agrees_with_validate(graft, resource, is_sound):
    stack = graft.stack(resource)
    assert (faults(stack) == []) == is_sound
    graft.run("validate", *graft.input(stack), code=0 if is_sound else 1)
