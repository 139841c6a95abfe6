"""Every AWS type in the catalog, against moto: adopted with no write, tagged, created, found again and deleted.

Each story runs once on a whole estate, side by side with the others, and each test reads one resource's rows.
"""

import functools
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from types import SimpleNamespace

import boto3
import pytest
import yaml
from estate import DECLARED, FOREIGN, STUBBED, Gaps, log_bucket, seed
from harness import ROOT, Graft

import sandbox

IDS = [resource["id"] for resource in DECLARED]
TYPES = {resource["id"]: resource["type"] for resource in DECLARED}
CATALOG = {
    type: entry
    for file in (ROOT / "catalog/types").glob("aws*.yaml")
    for type, entry in yaml.safe_load(file.read_text()).items()
}
DOCS = (ROOT / "docs/types.md").read_text()
SIDE_BY_SIDE = ("--parallel", "32")

TAGS_NOT_EMULATED = {"eks_fargate_profile", "eks_node_group", "launch_template"}
CREATION_NOT_EMULATED = {
    "db_instance": "moto finds only its first instance again; test_cloud_platform.py creates one",
    "ec2_transit_gateway_vpc_attachment": "moto never shows it as deleted, which the provider waits for",
    "vpc_dhcp_options": "moto drops the tags that the create carries",
    "vpc_dhcp_options_association": "it needs the options",
}
DELETION_NOT_EMULATED = {"ec2_transit_gateway"}  # moto never shows it as deleted either
COME_WITH_THEIR_PARENT = {
    "default_network_acl",
    "default_route_table",
    "default_security_group",
    "s3_bucket_accelerate_configuration",
    "s3_bucket_notification",
    "s3_bucket_request_payment_configuration",
    "s3_bucket_versioning",
    "sns_topic_policy",
}


def with_outputs(graft, ids, **spec):
    outputs = {id: f"${{has({id}.tags) ? {id}.tags : 'none'}}" for id in ids}
    resources = [resource | ({"target": "t"} if spec else {}) for resource in DECLARED]
    return graft.stack(*resources, outputs=outputs, **spec)


def adoption(graft, aws, client):
    made = seed(client)
    aws.calls.clear()
    first, second = (graft.apply(with_outputs(graft, IDS), code=None) for _ in range(2))
    writes, calls = aws.writes(), list(aws.calls)
    team = {"t": {"provider": "aws", "config": {"default_tags": {"tags": {"team": "net"}}}}}
    graft.apply(with_outputs(graft, [], targets=team), *SIDE_BY_SIDE, code=None)
    tag_writes = [call.action + call.path for call in aws.calls if call.is_write]
    graft.name = "onlooker"
    tagged = graft.plan(with_outputs(graft, IDS), code=None)
    return SimpleNamespace(
        made=made, first=first, second=second, writes=writes, calls=calls, tag_writes=tag_writes, tagged=tagged
    )


def deletion_of(id):
    """The `delete` that the creation story declares. What holds data is left to its default."""
    if id in DELETION_NOT_EMULATED:
        return "abandon"
    if CATALOG[TYPES[id]].get("holds_data"):
        return None
    return "release" if id in COME_WITH_THEIR_PARENT else "always"


def creation(graft, aws, client):
    # What an abandoned object needs would be abandoned with it, and its delete never tried.
    chosen = {id: {"delete": teardown} for id in IDS if (teardown := deletion_of(id))}
    whole = [resource | {"lifecycle": chosen.get(resource["id"], {})} for resource in DECLARED]
    source = [resource for resource in whole if resource["id"] not in CREATION_NOT_EMULATED]
    return SimpleNamespace(
        created=graft.apply(source, *SIDE_BY_SIDE, code=None),
        whole=graft.plan(whole, code=None),
        without_ledger=graft.plan(source, "--ledger", "elsewhere", code=None),
        status=graft.run("status", "--stack", graft.name, "-o", "json"),
        destroyed=graft.destroy(*SIDE_BY_SIDE, code=None),
    )


@pytest.fixture(scope="module")
def stories(tmp_path_factory, home):
    def tell(story, folder):
        aws = sandbox.Aws(folder / "aws")
        aws.before = Gaps()
        session = boto3.Session("test", "test", region_name=sandbox.REGION)
        client = functools.cache(lambda service: session.client(service, endpoint_url=aws.url))
        try:
            log_bucket(client("s3"))
            return story(Graft(folder, sandbox.base_env(folder) | cache | aws.env(), "estate"), aws, client)
        finally:
            aws.stop()

    cache = {"XDG_CACHE_HOME": sandbox.base_env(home)["XDG_CACHE_HOME"]}
    with ThreadPoolExecutor() as pool:
        yield {story: pool.submit(tell, story, tmp_path_factory.mktemp("story")) for story in (adoption, creation)}


def outcome(result, id):
    row = result.rows[id]
    return row["action"], row["error"], row["changes"]


def test_the_estate_covers_the_catalog():
    assert set(TYPES.values()) == set(CATALOG) and len(CATALOG) - len(STUBBED) >= 60


def test_adoption_writes_nothing(stories):
    assert stories[adoption].result().writes == []


def test_the_documented_tables_are_current():
    subprocess.run([sys.executable, ROOT / "scripts" / "compatibility.py", "--check"], check=True)
    stubs = next(line for line in DOCS.splitlines() if "gaps.py" in line)
    assert set(re.findall(r"`(aws_\w+)`", stubs)) == STUBBED


def test_the_documented_policy_allows_what_a_plan_calls(stories):
    allowed = json.loads(DOCS.split("```json")[1].split("```")[0])["Statement"][0]["Action"]
    named = (call for call in stories[adoption].result().calls if call.action not in ("GET", "HEAD"))
    needed = {
        f"{call.headers['authorization'].split('/')[3]}:{call.action}".replace("tagging:", "tag:") for call in named
    }
    assert len(needed) > 80
    assert [action for action in needed if not any(fnmatchcase(action, pattern) for pattern in allowed)] == []


@pytest.mark.parametrize("id", IDS)
def test_the_right_object_is_adopted_and_then_known_by_its_id(stories, id):
    story = stories[adoption].result()
    assert outcome(story.first, id) == ("adopt", None, [])
    assert story.made[id] in story.first.rows[id]["object"]
    assert outcome(story.second, id) == ("none", None, [])


def test_a_tag_is_added_by_tagging_calls_alone_and_foreign_tags_stay(stories):
    story = stories[adoption].result()
    assert [write for write in story.tag_writes if "tag" not in write.lower()] == []
    before, after = story.first.json["outputs"], story.tagged.json["outputs"]
    taggable = [id for id in IDS if before[id] != "none" and id not in TAGS_NOT_EMULATED]
    assert len(taggable) > 50
    assert [id for id in taggable if not FOREIGN.items() <= before[id].items()] == []
    assert {id: after[id] for id in taggable} == {id: before[id] | {"team": "net"} for id in taggable}


@pytest.mark.parametrize("id", IDS)
def test_a_missing_object_is_created_found_again_and_deleted(stories, id):
    story = stories[creation].result()
    if id in CREATION_NOT_EMULATED:
        assert story.whole.rows[id]["error"] is None and story.whole.rows[id]["writes"]
        return
    is_made = id not in COME_WITH_THEIR_PARENT
    assert outcome(story.created, id)[:2] == ("create" if is_made else "adopt", None)
    assert outcome(story.whole, id) == ("none", None, [])
    assert outcome(story.without_ledger, id) == ("adopt", None, [])
    assert story.status.rows[id]["origin"] == ("created" if is_made else "adopted")
    teardown = {"always": "delete", None: "abandon"}.get(deletion_of(id), deletion_of(id))
    assert outcome(story.destroyed, id)[:2] == (teardown, None)
