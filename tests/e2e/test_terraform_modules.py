"""How a module is fetched, fed and stored. These need no cloud provider, and so are quick."""

import io
import json
import subprocess
import tarfile

import pytest
from harness import GRAFT, kill_group, kube, manifest
from terraform_tools import changes, module, outputs, stub, tofu, tofu_apply

import sandbox

SECRET = "canary-3e8a-password"
ECHO = 'variable "text" {}\nresource "terraform_data" "echo" { input = var.text }\n'
ECHO += 'output "text" { value = terraform_data.echo.output }\n'
TWO = 'resource "random_id" "a" { byte_length = 4 }\noutput "a" { value = random_id.a.hex }\n'


def test_a_local_module_lives_and_is_destroyed_from_the_ledger_alone(graft):
    farewell = graft.folder / "farewell"
    graft.write("modules/echo/main.tf", ECHO)
    graft.write("modules/top/templates/greeting.tftpl", "hello ${name}")
    top = f"""
    variable "names" {{ type = set(string) }}
    module "echo" {{
      source   = "../echo"
      for_each = var.names
      text     = templatefile("${{path.module}}/templates/greeting.tftpl", {{ name = each.key }})
    }}
    resource "terraform_data" "last" {{
      provisioner "local-exec" {{
        when    = destroy
        command = "touch {farewell}"
      }}
    }}
    output "texts" {{ value = [for each in module.echo : each.text] }}
    """
    graft.write("modules/top/main.tf", top)
    source = module(graft, source="./modules/top", vars={"names": ["a", 'b"c']})
    assert 'module.echo["a"].terraform_data.echo' in changes(graft.plan(source, "--detailed-exitcode", code=2))
    assert not (graft.folder / ".graft").exists()
    assert outputs(graft.apply(source)) == {"texts": ["hello a", 'hello b"c']}
    assert graft.plan(source, "--detailed-exitcode").actions == {"m": "none"}

    fewer = graft.apply(module(graft, source="./modules/top", vars={"names": ["a"]}))
    assert list(changes(fewer)) == ['module.echo["b\\"c"].terraform_data.echo']
    assert len([path for path in (graft.folder / "modules").rglob("*") if path.is_file()]) == 3
    (graft.folder / "modules").rename(graft.folder / "gone")
    assert graft.destroy().actions == {"m": "delete"} and farewell.exists()


def test_variables_stay_the_text_that_was_written(graft):
    typed = {"version_": "string", "odd": "string", "size": "number", "ids": "list(string)", "on": "bool"}
    text = "".join(
        f'variable "{name}" {{ type = {type} }}\noutput "{name}" {{ value = var.{name} }}\n'
        for name, type in typed.items()
    )
    graft.write("m/main.tf", text)
    stack = f"""
    apiVersion: graft.dev/v1alpha1
    kind: Stack
    metadata: {{name: {graft.name}}}
    spec:
      resources:
        - id: m
          module:
            source: ./m
            vars: {{version_: 1.30, odd: '${{"$" + "{{x}} %{{y}} $(z)"}}', size: 3, ids: [012345678901], "on": true}}
      outputs: {{all: "${{m.outputs}}"}}
    """
    expected = {"version_": "1.30", "odd": "${x} %{y} $(z)", "size": 3, "ids": ["012345678901"], "on": True}
    assert outputs(graft.apply(stack)) == expected
    assert graft.plan(stack, "--detailed-exitcode").actions == {"m": "none"}


def test_a_change_to_an_output_alone_is_taken_up(graft):
    assert outputs(graft.apply(module(graft, inline=ECHO, vars={"text": "a"}))) == {"text": "a"}
    more = module(graft, inline=ECHO + 'output "more" { value = 1 }', vars={"text": "a"})
    assert outputs(graft.apply(more)) == {"text": "a", "more": 1}
    assert outputs(graft.apply(module(graft, inline=ECHO, vars={"text": "b"}))) == {"text": "b"}


def test_a_secret_reaches_a_module_in_no_argument_and_comes_back_as_a_secret(graft, cluster, ns):
    log = graft.folder / "arguments"
    graft.write("bin/tofu", f'#!/bin/sh\necho "$@" >>{log}\nexec {sandbox.BIN}/tofu "$@"').chmod(0o755)
    graft.env["PATH"] = f"{graft.folder / 'bin'}:{graft.env['PATH']}"
    source = graft.stack(
        kube("s", manifest("Secret", "s", ns, stringData={"password": SECRET})),
        {"id": "m", "module": {"inline": ECHO, "vars": {"text": "${string(base64.decode(s.data.password))}"}}},
        outputs={"text": "${m.outputs.text}"},
    )
    for result in (graft.plan(source), graft.apply(source), graft.plan(source, "--detailed-exitcode")):
        assert SECRET not in result.text
    assert graft.run("output", "--stack", graft.name, "-o", "json", "--show-secrets").json == {"text": SECRET}
    assert SECRET not in graft.run("output", "--stack", graft.name, "-o", "json").text
    assert SECRET not in graft.destroy().text and SECRET not in log.read_text()
    cached = (
        path for path in (graft.folder / graft.env["XDG_CACHE_HOME"] / "graft/modules").rglob("*") if path.is_file()
    )
    assert not any(SECRET.encode() in path.read_bytes() for path in cached)


def test_terraform_runs_where_there_is_no_tofu(graft):
    graft.env["PATH"] = str(graft.folder / "bin")
    source = module(graft, inline=ECHO, vars={"text": "a"})
    assert "neither tofu nor terraform" in graft.plan(source, code=1).err
    (graft.folder / "bin").mkdir()
    (graft.folder / "bin/terraform").symlink_to(sandbox.BIN / "tofu")
    assert outputs(graft.apply(source)) == {"text": "a"}


def test_a_git_source_is_taken_at_its_ref_and_is_not_needed_for_teardown(graft):
    def git(*args):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *args]
        subprocess.run(command, cwd=graft.folder / "repo", env=graft.env, check=True, capture_output=True)

    graft.write("repo/echo/main.tf", ECHO)
    for number in (1, 2):
        call = f'module "echo" {{\n source = "../echo"\n text = "v{number}"\n}}\n'
        graft.write("repo/top/main.tf", call + 'output "text" { value = module.echo.text }')
        for command in (["init"], ["add", "."], ["commit", "-m", "change"], ["tag", f"v{number}"]):
            git(*command)
    for ref in ("v1", "v2"):
        assert outputs(graft.apply(module(graft, source=f"git::file://{graft.folder}/repo//top?ref={ref}"))) == {
            "text": ref
        }
    (graft.folder / "repo").rename(graft.folder / "gone")
    assert list(changes(graft.destroy())) == ["module.echo.terraform_data.echo"]


def archive(text):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        entry = tarfile.TarInfo("main.tf")
        entry.size = len(text)
        tar.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def test_a_registry_s_module_is_chosen_by_version_with_opentofu_s_credentials(graft):
    def answer(call):
        *_, name, _, last = call.path.split("/")
        if call.method == "HEAD":
            return 200, b""
        if last.endswith(".tar.gz"):
            if name == "echo":
                return 200, archive(ECHO)
            inner = f'module "echo" {{\n source = "{host}/team/echo/any"\n text = "{last[:5]}"\n}}\n'
            return 200, archive(inner + 'output "text" { value = module.echo.text }')
        if call.headers.get("authorization") != "Bearer registry-token":
            return 401, b"{}"
        if last == "versions":
            versions = [{"version": version} for version in ("1.0.0", "1.2.0", "2.0.0")]
            return 200, json.dumps({"modules": [{"versions": versions}]}).encode()
        *_, name, _, version, _ = call.path.split("/")
        return 200, json.dumps({"location": f"{registry.url}/{name}/any/{version}.tar.gz"}).encode()

    with stub(answer) as registry:
        host = registry.url.removeprefix("http://")
        settings = f'host "{host}" {{\n services = {{ "modules.v1" = "{registry.url}/v1/" }}\n}}\n'
        graft.env["TF_CLI_CONFIG_FILE"] = str(graft.write("tofurc", settings))
        source = module(graft, source=f"{host}/team/top/any", version="~> 1.0")
        assert "401" in graft.plan(source, code=1).err
        graft.write("tofurc", settings + f'credentials "{host}" {{ token = "registry-token" }}\n')
        assert outputs(graft.apply(source)) == {"text": "1.2.0"}
        assert list(changes(graft.destroy())) == ["module.echo.terraform_data.echo"]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"inline": ECHO, "vars": {"test": "a"}}, 'no variable "test"'),
        ({"inline": ECHO, "source": "./m"}, "one of source and inline"),
        ({"source": "./none"}, "no folder with .tf files"),
        ({"inline": 'resource "a" "b" {\n x = "\n}'}, "main.tf:2"),
        ({"inline": ECHO, "imports": {"echo": "id"}}, "not the address of a resource"),
        ({"inline": ECHO, "backend": {"s3": {}, "gcs": {}}}, "one type of backend"),
        ({"inline": ECHO, "var": {}}, 'did you mean "vars"'),
    ],
)
def test_validate_names_the_place_of_a_fault(graft, body, complaint):
    error = graft.run("validate", *graft.input(module(graft, **body)), code=1).err
    assert complaint in error and "input.yaml:" in error


def test_tofu_s_own_errors_are_passed_on_and_what_was_made_is_kept(graft):
    assert "No value for required variable" in graft.plan(module(graft, inline=ECHO), code=1).err
    gate = graft.folder / "gate"
    failing = f"""
    resource "terraform_data" "b" {{
      input = random_id.a.hex
      provisioner "local-exec" {{ command = "test -e {gate}" }}
    }}
    """
    source = module(graft, inline=TWO + failing)
    assert "terraform_data.b" in graft.apply(source, code=1).err
    gate.touch()
    assert list(changes(graft.apply(source))) == ["terraform_data.b"]


def test_a_generated_value_survives_a_moved_block(graft):
    first = outputs(graft.apply(module(graft, inline=TWO)))
    moved = TWO.replace('"a" { b', '"b" { b').replace("random_id.a", "random_id.b")
    source = module(graft, inline=moved + "moved {\n from = random_id.a\n to = random_id.b\n}")
    assert outputs(graft.apply(source)) == first
    assert outputs(graft.plan(module(graft, inline=moved), "--detailed-exitcode")) == first


IN_S3 = {"s3": {"bucket": "states", "key": "m.tfstate", "use_lockfile": True}}


def test_a_state_moves_to_a_backend_where_terraform_can_read_it(graft, aws):
    aws.client("s3").create_bucket(Bucket="states")
    first = outputs(graft.apply(module(graft, inline=TWO)))
    source = module(graft, inline=TWO, backend=IN_S3)
    graft.plan(source)
    assert aws.writes() == []
    assert outputs(graft.apply(source)) == first
    reader = """
    data "terraform_remote_state" "m" {
      backend = "s3"
      config  = { bucket = "states", key = "m.tfstate" }
    }
    output "a" { value = data.terraform_remote_state.m.outputs.a }
    """
    assert tofu_apply(graft, "reader", reader) == first
    aws.calls.clear()
    assert graft.apply(source).actions == {"m": "none"} and aws.writes() == []
    assert "no longer declared" in graft.plan(module(graft, inline=TWO), code=1).err


def test_what_terraform_made_in_a_backend_is_adopted_and_left_to_it(graft):
    made = tofu_apply(graft, "theirs", TWO)
    source = module(
        graft, inline=TWO + ECHO, vars={"text": "a"}, backend={"local": {"path": "theirs/terraform.tfstate"}}
    )
    assert outputs(graft.apply(source)) == made | {"text": "a"}
    graft.destroy()
    assert tofu(graft, "theirs", "state", "list").split() == ["random_id.a"]


def test_graft_clears_its_own_lock_after_a_kill_and_no_other(graft, aws):
    s3 = aws.client("s3")
    s3.create_bucket(Bucket="states")
    started, gate = graft.folder / "started", graft.folder / "gate"
    slow = f"""
    resource "terraform_data" "slow" {{
      provisioner "local-exec" {{ command = "touch {started}; test -e {gate} || sleep 60" }}
    }}
    """
    source = module(graft, inline=slow, backend=IN_S3)
    process = graft.start("apply", *graft.input(source), "--yes")
    sandbox.eventually(started.exists, "the provisioner")
    kill_group(process)
    lock = {"Bucket": "states", "Key": "m.tfstate.tflock"}
    own = s3.get_object(**lock)["Body"].read()
    gate.touch()

    s3.put_object(**lock, Body=json.dumps(json.loads(own) | {"ID": "theirs", "Who": "ci@runner"}))
    assert "ci@runner holds the lock" in graft.apply(source, code=1).err
    s3.put_object(**lock, Body=own)
    graft.apply(source)
    assert [each["Key"] for each in s3.list_objects_v2(Bucket="states")["Contents"]] == ["m.tfstate"]


def test_terraform_reads_outputs_as_external_data_and_as_variables(graft):
    values = {"id": 'a "${b}" %{c}', "size": 3, "zones": ["a", "b"]}
    state = {name: {"value": value} for name, value in values.items()} | {"token": {"value": SECRET, "sensitive": True}}
    graft.write("state", json.dumps({"version": 4, "outputs": state}))
    wanted = {name: f"${{tf.outputs.{name}}}" for name in state}
    graft.apply(graft.stack({"id": "tf", "terraformState": {"path": "state"}}, outputs=wanted))
    graft.write("reader/graft.auto.tfvars", graft.run("output", "--stack", graft.name, "-o", "tfvars").out)
    reader = f"""
    data "external" "graft" {{
      program     = ["{GRAFT}", "output", "--stack", "{graft.name}", "-o", "external"]
      working_dir = ".."
    }}
    variable "id" {{}}
    variable "size" {{}}
    variable "zones" {{}}
    output "external" {{ value = data.external.graft.result }}
    output "variables" {{ value = {{ id = var.id, size = var.size, zones = var.zones }} }}
    """
    as_text = {"id": values["id"], "size": "3", "zones": '["a","b"]'}
    assert tofu_apply(graft, "reader", reader) == {"external": as_text, "variables": values}


def test_a_renamed_module_keeps_its_state(graft):
    first = outputs(graft.apply(module(graft, inline=TWO)))
    renamed = graft.apply(graft.stack({"id": "n", "module": {"inline": TWO}}, outputs={"all": "${n.outputs}"}))
    assert renamed.actions == {"n": "none"} and outputs(renamed) == first
