"""The sandbox's own hooks: the fault tests prove nothing if these do not work."""

import subprocess

import pytest
from harness import config_map, seed, uid

from sandbox import BIN


@pytest.fixture
def kubectl(graft):
    def run(*args):
        return subprocess.run([BIN / "kubectl", *args], env=graft.env, text=True, capture_output=True, check=False)

    return run


def test_a_hook_answers_in_the_servers_place(kube_proxy, kubectl, cluster, ns):
    kube_proxy.before = lambda call: (403, b"{}") if call.is_write else None
    assert kubectl("create", "configmap", "c", "-n", ns).returncode == 1
    assert kube_proxy.writes() == ["POST"]
    assert cluster.get("cm", "c", ns) is None


def test_a_hook_loses_a_reply(kube_proxy, kubectl, cluster, ns):
    def lose(call):
        if call.is_write:
            raise ConnectionError

    kube_proxy.after = lose
    assert kubectl("create", "configmap", "c", "-n", ns).returncode == 1
    assert uid(cluster, "cm", "c", ns)
    assert cluster.writes()[-1]["objectRef"]["namespace"] == ns


def test_a_watch_streams_through_the_proxy(kube_proxy, graft, cluster, ns):
    seed(cluster, config_map("c", ns))
    # With no version, the watch times out if the server's cache is behind etcd.
    command = [BIN / "kubectl", "get", "--raw", f"/api/v1/namespaces/{ns}/configmaps?watch=true&resourceVersion=0"]
    with subprocess.Popen(command, env=graft.env, text=True, stdout=subprocess.PIPE) as watch:
        first = watch.stdout.readline()
        watch.kill()
    assert '"ADDED"' in first
    assert "watch=true" in kube_proxy.calls[-1].path


def test_objects_outlive_the_api_server(cluster, ns):
    before = uid(cluster, "ns", ns)
    cluster.restart_api_server()
    assert uid(cluster, "ns", ns) == before


def test_a_reset_empties_the_account(aws):
    s3 = aws.client("s3")
    s3.create_bucket(Bucket="left-over")
    aws.reset()
    assert s3.list_buckets()["Buckets"] == []


def test_two_postgresql_servers_share_nothing(postgres, other_postgres):
    postgres.sql("create role only_here")
    count = "select count(*) from pg_roles where rolname = 'only_here'"
    assert (postgres.sql(count), other_postgres.sql(count)) == ("1", "0")
    with pytest.raises(AssertionError, match="already exists"):
        postgres.sql("create role only_here")


def test_vault_tells_what_is_there_from_what_is_not(vault):
    assert vault.call("GET", "sys/policies/acl/reader") is None
    vault.call("PUT", "sys/policies/acl/reader", {"policy": 'path "a" { capabilities = ["read"] }'})
    assert vault.call("GET", "sys/policies/acl/reader")["name"] == "reader"
