"""provider-terraform's Workspace, run as a module."""

import base64
import json

import pytest
from harness import config_map, kube, manifest, seed

SECRET = "canary-90bf-password"
MODULE = """
variable "size" { type = number }
variable "zones" { type = list(string) }
variable "labels" { type = map(string) }
variable "password" {}
variable "team" {}
variable "stage" {}
resource "terraform_data" "record" { input = var.size }
output "name" { value = "${terraform.workspace}-${var.team}-${var.stage}-${var.labels.version}" }
output "shape" { value = { size = terraform_data.record.output, zones = var.zones } }
output "password" { value = var.password }
"""


def workspace(api="tf.upbound.io/v1beta1", namespace=None, spec=None, **parameters):
    return manifest("Workspace", "db", namespace, api=api, spec={"forProvider": parameters, **(spec or {})})


def test_a_workspace_takes_every_kind_of_variable_and_writes_its_connection_secret(graft, cluster, ns):
    seed(cluster, manifest("Secret", "in", ns, stringData={"vars": json.dumps({"password": SECRET})}))
    source = [
        workspace(
            "tf.m.upbound.io/v1beta1",
            ns,
            {"writeConnectionSecretToRef": {"name": "out"}},
            source="Inline",
            module=MODULE,
            vars=[{"key": "size", "value": "3"}, {"key": "zones", "value": '["a", "b"]'}],
            varmap={"labels": {"version": "1.30"}},
            varFiles=[
                {"source": "SecretKey", "format": "JSON", "secretKeyRef": {"name": "in", "key": "vars"}},
                {"source": "ConfigMapKey", "configMapKeyRef": {"name": "in", "key": "vars"}},
            ],
            env=[{"name": "TF_VAR_stage", "configMapKeyRef": {"name": "in", "key": "stage"}}],
        ),
        config_map("in", ns, vars='team = "net"\nsize = 1', stage="prod"),
    ]
    result = graft.apply(source)
    assert list(result.actions.values()) == ["create", "create"] and SECRET not in result.text
    written = {key: base64.b64decode(value).decode() for key, value in cluster.get("secret", "out", ns)["data"].items()}
    assert written == {"name": "db-net-prod-1.30", "shape": '{"size":3,"zones":["a","b"]}', "password": SECRET}
    graft.plan(source, "--detailed-exitcode")
    graft.destroy()
    assert cluster.get("secret", "out", ns) is None and cluster.get("secret", "in", ns)


def test_a_template_reads_a_remote_workspace_s_status(graft):
    secret = 'output "secret" {\n value = "s"\n sensitive = true\n}\n'
    graft.write("package/roots/db/main.tf", secret + 'resource "terraform_data" "a" {}\noutput "port" { value = 5432 }')
    orphaned = workspace(spec={"deletionPolicy": "Orphan"}, module="./package", entrypoint="roots/db")
    source = graft.stack(kube("db", orphaned), outputs={"all": "${db.status.atProvider.outputs}"})
    assert graft.apply(source).json["outputs"] == {"all": {"port": 5432}}
    assert graft.destroy().actions == {"db": "abandon"}


@pytest.mark.parametrize(
    ("document", "complaint"),
    [
        (workspace(module="./m", applyArgs=["-target=a.b"]), "cannot honour forProvider.applyArgs"),
        (workspace(module="./m", source="Flux"), "source only as Remote or Inline"),
        (workspace(module="./m", varFiles=[{"source": "SecretKey"}]), "needs configMapKeyRef or secretKeyRef"),
        (workspace(module="./m", varMap={}), 'did you mean "varmap"'),
        (workspace(source="Inline"), "no forProvider.module"),
        (workspace(module="./m", spec={"providerConfigRef": {"name": "prod"}}), "which is no target"),
        (manifest("ProviderConfig", "default", api="tf.upbound.io/v1beta1"), "does not read a ProviderConfig"),
    ],
)
def test_what_graft_cannot_honour_is_named(graft, document, complaint):
    error = graft.run("validate", *graft.input([document]), code=1).err
    assert complaint in error and "input.yaml:" in error
