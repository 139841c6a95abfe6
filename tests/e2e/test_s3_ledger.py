"""The ledger in S3. The lock's rules are in tests/unit/ledger; this is what needs the wire."""

import itertools
import signal
import threading

import pytest
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from harness import Graft, cloud, config_map, kill_group, kube, lose_reply, uid

from sandbox import REGION
from sandbox.servers import eventually

LEDGER = ["--ledger", "s3://ledgers/a team/é"]
SUFFIX = [cloud("suffix", "random_id", byte_length=4)]


@pytest.fixture(autouse=True)
def s3(aws):
    client = aws.client("s3")
    client.create_bucket(Bucket="ledgers")
    return client


def keys(s3):
    """Less the index that stacks share, which stays."""
    found = [each["Key"] for each in s3.list_objects_v2(Bucket="ledgers").get("Contents", [])]
    return [key for key in found if "/.holds/" not in key]


def error(status, code):
    return status, f"<Error><Code>{code}</Code><Message>no</Message></Error>".encode()


def maps(ns, count):
    return [kube(f"c{index}", config_map(f"c{index}", ns)) for index in range(count)]


def is_signed_as_aws_expects(call):
    """moto checks no signature."""
    fields = dict(part.strip().split("=", 1) for part in call.headers["authorization"].split(" ", 1)[1].split(","))
    headers = {name: call.headers[name] for name in fields["SignedHeaders"].split(";")}
    request = AWSRequest(call.method, f"http://{call.headers['host']}{call.path}", headers)
    request.context["timestamp"] = call.headers["x-amz-date"]
    signer = S3SigV4Auth(Credentials("test", "test"), "s3", REGION)
    signed = signer.string_to_sign(request, signer.canonical_request(request))
    return signer.signature(signed, request) == fields["Signature"]


def test_writes_are_conditional_and_a_plan_only_reads(graft, aws, s3, ns):
    graft.apply(maps(ns, 60), *LEDGER)
    puts = [call for call in aws.calls if call.method == "PUT"]
    assert puts and all({"if-match", "if-none-match"} & call.headers.keys() for call in puts)
    assert all(map(is_signed_as_aws_expects, aws.calls))
    aws.calls.clear()
    assert set(graft.plan(maps(ns, 60), *LEDGER).actions.values()) == {"none"}
    assert len(aws.calls) <= 5 and aws.writes() == []
    assert set(graft.destroy(*LEDGER).actions.values()) == {"delete"} and keys(s3) == []


def test_conflicts_throttling_expiry_and_lost_replies_are_ridden_out(graft, aws):
    refusals = [error(409, "ConditionalRequestConflict"), error(503, "SlowDown"), error(400, "ExpiredToken")]
    lost = set()

    def refuse(call):
        return refusals.pop() if refusals and call.method == "PUT" and call.path.endswith("/head") else None

    def lose_each_first_reply(call):
        if call.method == "PUT" and call.path not in lost:
            lost.add(call.path)
            lose_reply()

    aws.before, aws.after = refuse, lose_each_first_reply
    graft.apply(SUFFIX, *LEDGER)
    assert not refusals and graft.plan(SUFFIX, *LEDGER).actions == {"suffix": "none"}


def test_what_cannot_be_read_is_no_empty_ledger(graft, aws, s3):
    assert "NoSuchBucket" in graft.plan(SUFFIX, "--ledger", "s3://missing", code=1).err
    s3.put_object(Bucket="ledgers", Key=f"a team/é/{graft.name}/head", Body=b"")
    assert "damaged" in graft.apply(SUFFIX, *LEDGER, code=1).err
    aws.before = lambda _: error(403, "AccessDenied")
    assert "ledger" in (denial := graft.plan(SUFFIX, *LEDGER, code=1).err) and "s3:GetObject" in denial


@pytest.mark.parametrize("header", ["if-match", "if-none-match"])
def test_a_store_that_ignores_a_precondition_is_refused(graft, aws, s3, header):
    aws.before = lambda call: call.headers.pop(header, None) and None
    assert f"ignores {header}" in graft.apply(SUFFIX, *LEDGER, code=1).err.lower() and keys(s3) == []


@pytest.mark.parametrize("url", ["gs://ledgers/x", "https://ledgers", "s3:/ledgers", "s3://", "s3://ledgers?x=1"])
def test_another_url_is_an_error_and_no_folder(graft, url):
    assert "s3://BUCKET/PREFIX" in graft.apply(SUFFIX, "--ledger", url, code=1).err
    assert [path.name for path in graft.folder.iterdir()] == ["input.yaml"]


def start_and_hold_at_first_write(graft, kube_proxy, source):
    """Gives the process, and an event that lets its write go on."""
    reached, go_on = threading.Event(), threading.Event()

    def hold(call):
        if call.is_write and not reached.is_set():
            reached.set()
            go_on.wait(120)

    kube_proxy.after = hold
    process = graft.start("apply", *graft.input(source), "--yes", "--parallel", "1", *LEDGER)
    assert reached.wait(60)
    return process, go_on


def test_a_second_runner_waits_and_a_killed_one_leaves_no_lock(graft, kube_proxy, s3, ns):
    first, go_on = start_and_hold_at_first_write(graft, kube_proxy, maps(ns, 2))
    try:
        assert f"process {first.pid}" in graft.apply(maps(ns, 2), *LEDGER, "--timeout", "1s", code=1).err
    finally:
        kill_group(first)
        go_on.set()
    graft.apply(maps(ns, 2), *LEDGER)
    assert set(graft.destroy(*LEDGER).actions.values()) == {"delete"} and keys(s3) == []


def test_a_runner_that_wakes_after_a_takeover_writes_nothing_more(graft, kube_proxy, cluster, aws, ns):
    first, go_on = start_and_hold_at_first_write(graft, kube_proxy, maps(ns, 4))
    try:
        first.send_signal(signal.SIGSTOP)
        go_on.set()
        graft.destroy(*LEDGER)
        kube_proxy.calls.clear()
        first.send_signal(signal.SIGCONT)
        eventually(lambda: first.poll() is not None, "the first runner's end")
    finally:
        kill_group(first)
    assert first.returncode == 1 and "taken over" in (graft.folder / "background.log").read_text()
    assert kube_proxy.writes() == [] and "no ledger" in graft.run("status", "--stack", graft.name, *LEDGER, code=1).err


def test_stacks_under_one_prefix_know_what_each_other_holds(graft, cluster, ns):
    heir, renamed = (Graft(graft.folder, graft.env, name) for name in ("heir", "renamed"))
    graft.apply(maps(ns, 1), *LEDGER)
    assert heir.apply(maps(ns, 1), *LEDGER).actions == {"c0": "adopt"}
    assert graft.destroy(*LEDGER).actions == {"c0": "release"} and uid(cluster, "cm", "c0", ns)
    heir.run("move", "--stack", "heir", "--to", "renamed", "--yes", *LEDGER)
    assert renamed.destroy(*LEDGER).actions == {"c0": "delete"} and not uid(cluster, "cm", "c0", ns)


def test_a_ledger_is_copied_through_every_store(graft, cluster, ns):
    graft.apply(maps(ns, 60))
    stores = [".graft", LEDGER[1], f"cluster/{ns}", "last"]
    for source, to in itertools.pairwise(stores):
        copy = ["copy-ledger", "--stack", graft.name, "--ledger", source, "--to", to]
        assert "Copied 60 records" in graft.run(*copy).out and "already" in graft.run(*copy, code=1).err
        assert set(graft.plan(maps(ns, 60), "--ledger", to).actions.values()) == {"none"}
        graft.run("forget", "--stack", graft.name, "--ledger", source, "--yes")
    history = graft.run("history", "--stack", graft.name, "--ledger", "last", "-o", "json")
    assert len(history.json["revisions"]) == 1
    assert set(graft.destroy("--ledger", "last").actions.values()) == {"delete"} and not uid(cluster, "cm", "c0", ns)
