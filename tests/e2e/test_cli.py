"""The commands as a person meets them: messages, the terminal, saved plans and the ledger's tools."""

import os
import pty
import re
import shutil
import subprocess

import pytest
from harness import ROOT, config_map, kube, seed

BAD_STACK = """\
apiVersion: graft.dev/v1alpha1
kind: Stack
metadata: {name: bad}
spec:
  resources:
    - {id: vpc, type: aws_vcp}
    - {id: a, type: aws_subnet, fields: {vpc_id: "${vcp.id}"}}
    - {id: b, type: aws_subnet, fields: {vpc_id: x, cidr_blok: x}}
    - {id: c, type: nosuch_thing, lifecyle: {}}
    - {id: left, dependsOn: [right], terraformState: {path: a}}
    - {id: right, dependsOn: [left], terraformState: {path: a}, target: nowhere}
    - {id: vpc, type: aws_vpc, lifecycle: {role: boss}}
"""


def on_terminal(graft, *args, answer, **env):
    """Runs graft on a pseudo-terminal, and returns its exit status and all that it showed."""
    ours, theirs = pty.openpty()
    env = {name: value for name, value in graft.env.items() if name != "NO_COLOR"} | env
    process = subprocess.Popen(
        [graft.binary, *args], cwd=graft.folder, env=env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    os.write(ours, answer.encode())
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:  # the terminal closed
        os.close(ours)
    return process.wait(), shown.decode()


def test_all_faults_are_reported_at_once_with_place_and_hint(graft, aws):
    graft.write("bad.yaml", BAD_STACK)
    message = graft.run("apply", "-f", "bad.yaml", "--yes", code=1).err
    for line, words in [
        (6, "aws_vpc"),
        (7, 'did you mean "vpc"'),
        (8, "cidr_block"),
        (9, "lifecycle"),
        (9, "nosuch"),
        (10, "left -> right -> left"),
        (11, "nowhere"),
        (12, "used twice"),
        (12, "owner, donor"),
    ]:
        assert re.search(rf"^bad.yaml:{line}:\d+: error: .*(\n  hint: .*)?{re.escape(words)}", message, re.M), message
    assert aws.calls == [] and not (graft.folder / ".graft").exists()
    verdict = graft.run("validate", "-f", "bad.yaml", "-o", "json", code=1).json
    assert not verdict["valid"] and verdict["errors"][0]["line"] == 6


def test_a_fault_that_only_the_server_knows_stops_every_write(graft, cluster, ns):
    misspelt = {**config_map("bad", ns), "dta": {}}
    result = graft.apply([config_map("good", ns), misspelt], code=1)
    assert re.search(r"input.yaml:\d+:\d+", result.err) and set(result.actions.values()) == {"none"}
    assert not cluster.get("cm", "good", ns)


def test_apply_asks_on_a_terminal_and_needs_yes_without_one(graft, cluster, ns):
    arguments = ["apply", *graft.input([config_map("c", ns, k="\x1b[2Jv")])]
    assert "--yes" in graft.run(*arguments, code=1).err
    code, shown = on_terminal(graft, *arguments, answer="n\n")
    assert code == 1 and "\x1b[32mcreate" in shown and "\x1b[2J" not in shown
    assert not cluster.get("cm", "c", ns)
    code, shown = on_terminal(graft, *arguments, answer="yes\n", NO_COLOR="1")
    assert code == 0 and "Apply this plan?" in shown and not re.search(r"\x1b\[\d+m", shown)
    assert cluster.get("cm", "c", ns)


def test_a_wait_shows_its_elapsed_time(graft, cluster, ns):
    arguments = graft.input([kube("c", config_map("absent", ns), create="never")])
    _, shown = on_terminal(graft, "apply", *arguments, "--yes", "--timeout", "3s", answer="")
    assert re.search(r"\[\d\.\ds\] waiting for ConfigMap", shown)


def test_input_comes_from_folders_and_standard_input(graft, cluster, ns):
    text = "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {}}}, data: {{run: 'echo ${{HOME}}'}}}}"
    graft.write("tree/deep/a.yaml", text.format("a"))
    graft.run("apply", "-f", "tree", "-f", "-", "--stack", graft.name, "-n", ns, "--yes", stdin=text.format("b"))
    assert cluster.get("cm", "a", ns)["data"] == cluster.get("cm", "b", ns)["data"] == {"run": "echo ${HOME}"}


def test_a_saved_plan_carries_its_input_and_goes_stale(graft, cluster, ns):
    seed(cluster, config_map("c", ns, k="1"))
    source = graft.stack(kube("c", config_map("c", ns, k="${vars.k}")), vars={"k": "unset"})
    graft.plan(source, "--var", "k=2", "--out", "saved")
    assert (graft.folder / "saved").stat().st_mode & 0o077 == 0
    seed(cluster, config_map("c", ns, k="3"))
    assert "stale: c changed" in graft.run("apply", "--plan", "saved", "--yes", code=1).err
    seed(cluster, config_map("c", ns, k="1"))
    (graft.folder / "input.yaml").unlink()
    graft.run("apply", "--plan", "saved", "--yes")
    assert cluster.get("cm", "c", ns)["data"] == {"k": "2"}
    graft.run("apply", "--plan", "saved", "--yes", code=1)


def test_status_output_and_forget(graft, cluster, ns):
    seed(cluster, config_map("theirs", ns))
    resources = [kube(name, config_map(name, ns, k="v")) for name in ("ours", "theirs")]
    graft.apply(graft.stack(*resources, outputs={"name": "${ours.metadata.name}", "text": '${"${a} %{b}"}'}))
    rows = graft.run("status", "--stack", graft.name, "-o", "json").rows
    assert {id: (row["origin"], row["onDestroy"]) for id, row in rows.items()} == {
        "ours": ("created", "delete"),
        "theirs": ("adopted", "release"),
    }
    assert graft.run("output", "--stack", graft.name, "-o", "tfvars").out == 'name = "ours"\ntext = "$${a} %%{b}"\n'
    assert 'did you mean "ours"' in graft.run("forget", "--stack", graft.name, "our", "--yes", code=1).err
    graft.run("forget", "--stack", graft.name, "ours", "--yes")
    assert graft.destroy().actions == {"theirs": "release"} and cluster.get("cm", "ours", ns)


def test_a_ledger_of_format_one_opens(graft):
    shutil.copytree(ROOT / "tests/fixtures/ledger-1", graft.folder / ".graft/old")
    assert graft.run("status", "--stack", "old", "-o", "json").rows["net/renamed"]["uid"] == "vpc-1"


@pytest.mark.parametrize(
    ("head", "words"),
    [(b"\0damaged\n" * 50, "is damaged"), (b"graft ledger 99\n", "a newer graft")],
    ids=["damaged", "newer"],
)
def test_an_unreadable_ledger_stops_everything(graft, cluster, ns, head, words):
    graft.apply([config_map("c", ns)])
    (graft.folder / ".graft" / graft.name / "head").write_bytes(head)
    writes = len(cluster.writes())
    for result in (graft.destroy(code=1), graft.apply([config_map("other", ns)], code=1)):
        assert "the ledger in" in result.err and words in result.err
    assert len(cluster.writes()) == writes


def test_graph_prints_the_order(graft):
    arguments = graft.input([kube("a", config_map("a", "x")), kube("b", config_map("b", "x", k="${a.metadata.uid}"))])
    assert '"a" -> "b";' in graft.run("graph", *arguments).out
    assert "n0 --> n1" in graft.run("graph", *arguments, "-o", "mermaid").out


def test_bash_completes_commands_flags_and_choices(graft):
    graft.write("completion.bash", graft.run("completion", "bash").out)

    def completed(*words):
        script = 'source completion.bash; COMP_WORDS=(graft "$@"); COMP_CWORD=$#; _graft; echo "${COMPREPLY[*]}"'
        return subprocess.check_output(["bash", "-c", script, "bash", *words], cwd=graft.folder, text=True).split()

    assert completed("ap") == ["apply"]
    assert completed("plan", "--det") == ["--detailed-exitcode"]
    assert completed("graph", "-o", "m") == ["mermaid"]


def test_help_has_examples_and_the_manual_has_every_command(graft):
    commands = re.findall(r"^  (\w+)  ", graft.run("--help").out, re.M)
    manual = graft.run("manual").out
    assert {"plan", "apply", "destroy"} <= set(commands)
    for command in commands:
        assert f"graft {command}" in graft.run(command, "--help").out.partition("Examples:")[2]
        assert f".SS graft {command}" in manual
    assert re.fullmatch(r"graft \d+\.\d+\.\d+\n", graft.run("--version").out)


def test_a_broken_document_is_not_reported_again_as_missing(graft):
    head = "apiVersion: ec2.services.k8s.aws/v1alpha1\nkind: "
    (graft.folder / "vpc.yaml").write_text(head + "VPC\nmetadata: {name: main\n")
    subnet = "Subnet\nmetadata: {name: a}\nspec: {cidrBlock: 10.0.0.0/24, vpcRef: {from: {name: main}}}\n"
    (graft.folder / "subnet.yaml").write_text(head + subnet)
    errors = graft.run("validate", "-f", "vpc.yaml", "-f", "subnet.yaml", code=1).err
    assert errors.count("error:") == 1 and "vpc.yaml:" in errors
