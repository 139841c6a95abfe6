"""terraformState: every place a state can be, and every way to get AWS credentials."""

import json
import re
import urllib.parse

import pytest
from harness import config_map, kube, manifest
from terraform_tools import stub, tofu_apply

SECRET = "canary-7d21-token"
ROLE = "arn:aws:iam::222222222222:role/reader"
IN_S3 = {"s3": {"bucket": "states", "key": "env:/prod/a b+c.tfstate"}}
SMALL_STATE = json.dumps({"version": 4, "outputs": {"pool": {"value": "pool-1"}}, "resources": []})
ROOT_MODULE = f"""
module "zone" {{
  source   = "./zone"
  for_each = toset(["a.b"])
}}
resource "random_password" "admin" {{ length = 20 }}
output "pool" {{ value = "pool-1" }}
output "large" {{ value = 123456789012345678901234567890 }}
output "token" {{
  value     = "{SECRET}"
  sensitive = true
}}
"""


def read(graft, location, code=0, target=None):
    resource = {"id": "tf", "terraformState": location, **({"target": "t"} if target else {})}
    targets = {"t": {"provider": "aws", **target}} if target else {}
    result = graft.plan(graft.stack(resource, targets=targets, outputs={"pool": "${tf.outputs.pool}"}), code=code)
    assert code != 0 or result.json["outputs"] == {"pool": "pool-1"}
    return result


def test_a_state_that_tofu_wrote_is_read_with_its_secrets_kept(graft, cluster, ns):
    graft.write("net/zone/main.tf", 'resource "terraform_data" "n" {\n count = 2\n input = count.index * 7\n}')
    tofu_apply(graft, "net", ROOT_MODULE)
    before = (graft.folder / "net/terraform.tfstate").read_bytes()
    state = {"id": "tf", "terraformState": {"path": "net/terraform.tfstate"}}
    nested = """${string(tf.resources['module.zone["a.b"].terraform_data.n[1]'].output)}"""
    password = '${tf.resources["random_password.admin"].result}'
    result = graft.apply(
        [
            state,
            kube("map", config_map("c", ns, nested=nested, large="n${tf.outputs.large}")),
            kube("secret", manifest("Secret", "s", ns, stringData={"token": "${tf.outputs.token}", "p": password})),
        ]
    )
    assert result.actions["tf"] == "observe" and SECRET not in result.text
    assert cluster.get("cm", "c", ns)["data"] == {"nested": "7", "large": "n123456789012345678901234567890"}
    assert (graft.folder / "net/terraform.tfstate").read_bytes() == before
    for leak in ("${tf.outputs.token}", password):
        refused = graft.plan([state, kube("map", config_map("c", ns, key=leak))], code=1)
        assert "sensitive" in refused.text or "secret" in refused.text
    assert "pool_id" in graft.plan([state, kube("map", config_map("c", ns, k="${tf.outputs.pool_id}"))], code=1).err


def test_the_kubernetes_backend_is_read_as_a_secret_and_through_a_fresh_checkout(graft, cluster, kube_proxy, ns):
    graft.env["KUBE_CONFIG_PATH"] = graft.env["KUBECONFIG"]
    backend = f'terraform {{\n backend "kubernetes" {{\n secret_suffix = "net"\n namespace = "{ns}"\n }}\n}}\n'
    tofu_apply(graft, "net", backend + 'output "pool" { value = "pool-1" }')
    graft.write("checkout/main.tf", backend)
    kube_proxy.calls.clear()
    read(graft, {"secret": {"name": "tfstate-default-net", "namespace": ns}})
    read(graft, {"dir": "net"})
    read(graft, {"dir": "checkout"})
    assert kube_proxy.writes() == []
    assert [path.name for path in (graft.folder / "checkout").iterdir()] == ["main.tf"]
    assert "does not exist" in read(graft, {"secret": {"name": "other", "namespace": ns}}, code=1).err


def test_an_encrypted_state_is_refused_and_read_through_its_folder(graft):
    encryption = """
    terraform {
      encryption {
        key_provider "pbkdf2" "key" { passphrase = "sixteen characters or more" }
        method "aes_gcm" "aes" { keys = key_provider.pbkdf2.key }
        state { method = method.aes_gcm.aes }
      }
    }
    """
    tofu_apply(graft, "net", encryption + 'output "pool" { value = "pool-1" }')
    assert re.search("is encrypted\n.*`dir`", read(graft, {"path": "net/terraform.tfstate"}, code=1).err)
    read(graft, {"dir": "net"})


def test_a_missing_state_is_an_error_wherever_it_should_be(graft, aws):
    aws.client("s3").create_bucket(Bucket="states")
    graft.write("unapplied/main.tf", "")
    for location in ({"path": "none.tfstate"}, IN_S3, {"dir": "unapplied"}):
        assert "does not exist" in read(graft, location, code=1).err
    assert "NoSuchBucket" in read(graft, {"s3": {"bucket": "other", "key": "k"}}, code=1).err


@pytest.fixture
def bucket(graft, aws):
    """A state in S3, and a graft with no credentials."""
    s3 = aws.client("s3")
    s3.create_bucket(Bucket="states")
    s3.put_object(Bucket="states", Key=IN_S3["s3"]["key"], Body=SMALL_STATE)
    del graft.env["AWS_ACCESS_KEY_ID"], graft.env["AWS_SECRET_ACCESS_KEY"]
    graft.env["AWS_CONFIG_FILE"] = str(graft.folder / "config")
    graft.env["AWS_SHARED_CREDENTIALS_FILE"] = str(graft.folder / "credentials")


def signers(aws):
    """Each call with the key that signed it. What STS granted reads as "granted"."""
    keys = (
        re.search(r"Credential=(\w+)", call.headers.get("authorization", "Credential=none"))[1] for call in aws.calls
    )
    return [
        (call.action, "granted" if key.startswith("ASIA") else key) for call, key in zip(aws.calls, keys, strict=True)
    ]


def form(call):
    return dict(urllib.parse.parse_qsl(call.body.decode()))


def served(key):
    return json.dumps({"Version": 1, "AccessKeyId": key, "SecretAccessKey": SECRET, "Token": "session"})


@pytest.mark.usefixtures("bucket")
class TestCredentials:
    def test_with_none_nothing_is_sent(self, graft, aws):
        assert "no AWS credentials" in read(graft, IN_S3, code=1).err and aws.calls == []

    def test_the_target_comes_before_the_environment_and_that_before_the_files(self, graft, aws):
        graft.write("credentials", "[default]\naws_access_key_id = FILE\naws_secret_access_key = s\n")
        read(graft, IN_S3)
        graft.env |= {"AWS_ACCESS_KEY_ID": "ENV", "AWS_SECRET_ACCESS_KEY": "s", "AWS_SESSION_TOKEN": "session"}
        read(graft, IN_S3)
        read(graft, IN_S3, target={"config": {"access_key": "TARGET", "secret_key": "s"}})
        read(graft, IN_S3, target={"config": {"profile": "default"}})
        assert signers(aws) == [("GET", key) for key in ("FILE", "ENV", "TARGET", "FILE")]
        assert aws.calls[1].headers["x-amz-security-token"] == "session"

    def test_a_profile_assumes_its_role_with_the_keys_of_a_program(self, graft, aws):
        keys = graft.write("keys.json", served("PROGRAM"))
        role = f"[profile prod]\nrole_arn = {ROLE}\nsource_profile = base\nexternal_id = abc\n"
        graft.write("config", role + f"[profile base]\ncredential_process = cat '{keys}'\n")
        graft.env["AWS_PROFILE"] = "prod"
        read(graft, IN_S3)
        assert signers(aws) == [("AssumeRole", "PROGRAM"), ("GET", "granted")]
        assert form(aws.calls[0])["ExternalId"] == "abc"
        graft.env["AWS_PROFILE"] = "prd"
        assert "no AWS profile prd" in read(graft, IN_S3, code=1).err

    def test_a_single_sign_on_profile_asks_the_aws_cli(self, graft, aws):
        graft.write("config", "[default]\nsso_session = work\n")
        graft.write("bin/aws", f"#!/bin/sh\n[ $2 = export-credentials ] && echo '{served('SSO')}'").chmod(0o755)
        graft.env["PATH"] = f"{graft.folder / 'bin'}:{graft.env['PATH']}"
        read(graft, IN_S3)
        assert signers(aws) == [("GET", "SSO")]

    def test_a_web_identity(self, graft, aws):
        graft.env |= {"AWS_WEB_IDENTITY_TOKEN_FILE": str(graft.write("token", "jwt+1\n")), "AWS_ROLE_ARN": ROLE}
        read(graft, IN_S3)
        assert signers(aws) == [("AssumeRoleWithWebIdentity", "none"), ("GET", "granted")]
        assert form(aws.calls[0])["WebIdentityToken"] == "jwt+1"

    def test_a_container_s_service(self, graft, aws):
        with stub(lambda _: (200, served("POD").encode())) as service:
            graft.env["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = service.url + "/v1/credentials"
            graft.env["AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"] = str(graft.write("token", "pod-token\n"))
            read(graft, IN_S3)
        assert signers(aws) == [("GET", "POD")] and service.calls[0].headers["authorization"] == "pod-token"

    def test_an_instance_s_service(self, graft, aws):
        roles = "/latest/meta-data/iam/security-credentials/"
        answers = {"/latest/api/token": "session", roles: "node", roles + "node": served("NODE")}
        with stub(lambda call: (200, answers[call.path].encode())) as service:
            graft.env |= {"AWS_EC2_METADATA_SERVICE_ENDPOINT": service.url, "AWS_EC2_METADATA_DISABLED": "false"}
            read(graft, IN_S3)
        assert signers(aws) == [("GET", "NODE")] and service.calls[-1].headers["x-aws-ec2-metadata-token"] == "session"

    def test_a_target_s_role_and_account_are_binding(self, graft, aws):
        graft.env |= {"AWS_ACCESS_KEY_ID": "ENV", "AWS_SECRET_ACCESS_KEY": "s"}
        config = {"assume_role": [{"role_arn": ROLE}]}
        read(graft, IN_S3, target={"account": "222222222222", "config": config})
        assert signers(aws) == [("AssumeRole", "ENV"), ("GetCallerIdentity", "granted"), ("GET", "granted")]
        aws.calls.clear()
        wrong = read(graft, IN_S3, target={"account": "333333333333", "config": config}, code=1)
        assert "333333333333" in wrong.err and "222222222222" in wrong.err
        aws.before = lambda _: (403, b"<Error><Code>AccessDenied</Code><Message>no</Message></Error>")
        assert "sts:AssumeRole" in read(graft, IN_S3, target={"config": config}, code=1).err
        assert "GET" not in [call.action for call in aws.calls]

    def test_a_bucket_is_followed_to_its_region_and_a_denial_is_not_absence(self, graft, aws):
        graft.env |= {"AWS_ACCESS_KEY_ID": "ENV", "AWS_SECRET_ACCESS_KEY": "s"}
        moved = (301, b"<Error><Code>PermanentRedirect</Code></Error>", {"x-amz-bucket-region": "eu-west-1"})
        aws.before = lambda call: None if "/eu-west-1/s3/" in call.headers["authorization"] else moved
        read(graft, IN_S3)
        aws.before = lambda _: (403, b"<Error><Code>AccessDenied</Code></Error>")
        assert "s3:GetObject" in read(graft, IN_S3, code=1).err
