"""Data sources, pins, --only with a saved plan, and --debug, with real providers."""

import base64
import json

from harness import DENIED, cloud, config_map, kube, make_vpc, manifest, network

from sandbox import PLUGINS


def data(id, name, /, **fields):
    return {"id": id, "data": name, "fields": fields}


def test_a_data_source_that_needs_a_new_object_is_read_at_apply(graft, aws):
    found = data("found", "aws_vpc", id="${vpc.id}")
    stack = graft.stack(network()[0], found, outputs={"cidr": "${found.cidr_block}"})
    plan = graft.plan(stack)
    assert plan.actions["found"] == "observe" and "read after" in plan.rows["found"]["reason"]
    assert graft.apply(stack).json["outputs"] == {"cidr": "10.0.0.0/16"}
    assert graft.plan(stack, "--detailed-exitcode").actions == {"vpc": "none", "found": "observe"}
    assert graft.destroy().actions == {"vpc": "delete"}


def test_a_data_source_that_fails_stops_only_its_dependants(graft, ec2):
    make_vpc(ec2, Name="other")
    user = cloud("user", "random_id", byte_length=4, keepers={"vpc": "${found.id}"})
    stack = [data("found", "aws_vpc", tags={"Name": "prod"}), user, cloud("free", "random_id", byte_length=4)]
    rows = graft.apply(stack, code=1).rows
    assert "no matching" in rows["found"]["error"] and "not tried" in rows["user"]["error"] and rows["free"]["writes"]


def test_a_data_sources_arguments_are_checked(graft):
    def fault(command, resource):
        return graft.run(command, *graft.input([resource]), code=1).err

    assert 'did you mean "aws_vpcs"' in fault("validate", data("d", "aws_vpcss"))
    assert 'did you mean "state"' in fault("validate", data("d", "aws_availability_zones", stat="x"))
    assert "needs the field program" in fault("validate", data("d", "external"))
    assert "state of aws_availability_zones" in fault("plan", data("d", "aws_availability_zones", state="x"))


def test_a_secret_that_is_read_stays_hidden_also_with_debug(graft, aws, cluster, ns):
    secret = "hush & p@ss'word"
    aws.client("secretsmanager").create_secret(Name="db", SecretString=secret)
    read = data("db", "aws_secretsmanager_secret_version", secret_id="db")
    copy = kube("copy", manifest("Secret", "s", ns, stringData={"p": "${db.secret_string}"}))
    stored = cloud("stored", "aws_ssm_parameter", name="p", type="SecureString", value="${db.secret_string}")
    result = graft.run("apply", *graft.input([read, copy, stored]), "--yes", "--debug", "-o", "markdown")
    encoded = base64.b64encode(secret.encode()).decode()
    assert cluster.get("secret", "s", ns)["data"] == {"p": encoded}
    assert "GetSecretValue answered 200" in result.err and f"/namespaces/{ns}/secrets" in result.err
    assert "hush" not in result.text and encoded not in result.text and "debug" not in result.out
    assert "secret" in graft.plan([read, kube("leak", config_map("c", ns, p="${db.secret_string}"))], code=1).err


def test_debug_shows_the_call_that_a_provider_failed_on(graft, aws):
    aws.before = lambda call: DENIED if call.action == "CreateVpc" else None
    log = graft.apply(network()[:1], "--debug", code=1).err
    assert "EC2/CreateVpc answered 403 UnauthorizedOperation" in log and "create aws_vpc: failed" in log


def test_a_pin_chooses_among_installed_versions(graft):
    """The newer one is broken, so a run that works has used the older."""
    (package,) = PLUGINS.glob("*/hashicorp/random/*/*")
    broken = f"plugins/example.com/hashicorp/random/99.0.0/{package.name}/terraform-provider-random"
    graft.write(broken, "#!/bin/sh\n").chmod(0o755)
    graft.env["GRAFT_PROVIDER_PATH"] = f"{graft.folder}/plugins:{PLUGINS}"
    suffix = cloud("suffix", "random_id", byte_length=4)
    assert "99.0.0" in graft.plan([suffix], code=1).err
    assert graft.apply(graft.stack(suffix, providers={"random": "~> 3.0"})).actions == {"suffix": "create"}


def test_the_command_that_an_unmet_pin_prints_fixes_it(graft):
    del graft.env["GRAFT_PROVIDER_PATH"]
    graft.env["XDG_DATA_HOME"] = str(graft.folder / "data")
    stack = graft.stack(cloud("suffix", "random_id", byte_length=4), providers={"random": ">= 3.1, < 4"})
    assert "graft providers install 'random@>= 3.1, < 4'" in graft.plan(stack, code=1).err
    graft.run("providers", "install", "random@>= 3.1, < 4")
    graft.plan(stack)


def test_a_saved_plan_keeps_its_variables_and_its_selection(graft, cluster, ns):
    maps = [kube(name, config_map(name, ns, k="${vars.k}")) for name in "ab"]
    stack = graft.stack(*maps, vars={"k": "1"}, outputs={"a": "${a.data.k}", "b": "${b.data.k}"})
    graft.apply(stack)
    graft.write("vars.json", json.dumps({"k": "2"}))
    graft.plan(stack, "--var-file", "vars.json", "--skip", "b", "--out", "saved")
    (graft.folder / "vars.json").unlink()
    assert "vars.json" in graft.plan(stack, "--var-file", "vars.json", code=1).json["errors"][0]
    assert "--only" in graft.run("apply", "--plan", "saved", "--only", "b", "--yes", code=1).err
    assert graft.run("apply", "--plan", "saved", "--yes", "-o", "json").json["outputs"] == {"a": "2", "b": "1"}
    assert cluster.get("cm", "b", ns)["data"] == {"k": "1"}
