"""How graft reaches a cluster: kubeconfigs, credentials, TLS, proxies and targets."""

import base64
import json
import select
import socket
import socketserver
import ssl
import subprocess
import threading

import pytest
import yaml
from conftest import running
from harness import config_map, kube, manifest

import sandbox


def encoded(path):
    return base64.b64encode(path.read_bytes()).decode()


def kubeconfig(cluster, user=None, context=None, **server):
    """A key of `server` that is None is left out."""
    server = {"server": cluster.url, "certificate-authority-data": encoded(cluster.ca)} | {
        key.replace("_", "-"): value for key, value in server.items()
    }
    return {
        "current-context": "lab",
        "clusters": [{"name": "lab", "cluster": {key: value for key, value in server.items() if value is not None}}],
        "users": [{"name": "lab", "user": {"token": "product-token"} if user is None else user}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab", **(context or {})}}],
    }


def use(graft, config, name="kube/config"):
    graft.env["KUBECONFIG"] = str(graft.write(name, yaml.safe_dump(config)))


def exists(cluster, ns, name="c"):
    return cluster.request("GET", f"/api/v1/namespaces/{ns}/configmaps/{name}") is not None


def plugin(graft, body):
    """An exec plugin that notes each of its runs in the file `runs`."""
    script = graft.write("kube/plugin", f'#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >> {graft.folder}/runs\n{body}\n')
    script.chmod(0o700)
    return {"apiVersion": "client.authentication.k8s.io/v1", "command": "./plugin", "interactiveMode": "Never"}


def prints(**status):
    return f"printf %s '{json.dumps({'kind': 'ExecCredential', 'status': status})}'"


def runs(graft):
    return [json.loads(line) for line in (graft.folder / "runs").read_text().splitlines()]


def make_certificate(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}"]
    subprocess.run(
        [sandbox.BIN / "openssl", *request, "-out", certificate, "-keyout", key], check=True, capture_output=True
    )
    return certificate, key


def test_files_merge_and_the_first_wins(graft, cluster, ns):
    whole = kubeconfig(cluster, certificate_authority="ca.crt", certificate_authority_data=None)
    graft.write("second/ca.crt", cluster.ca.read_text())
    graft.write("first/token", "product-token\n")
    first = {
        "current-context": "mine",
        "contexts": [{"name": "mine", "context": {"cluster": "lab", "user": "lab", "namespace": ns}}],
        "users": [{"name": "lab", "user": {"tokenFile": "token"}}],
    }
    whole["users"][0]["user"] = {"token": "wrong"}
    graft.write("first/config", yaml.safe_dump(first))
    graft.write("second/config", yaml.safe_dump(whole))
    graft.env["KUBECONFIG"] = "first/config::missing:second/config"
    graft.apply([manifest("ConfigMap", "c")])
    assert exists(cluster, ns)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kubeconfig_saved_on_windows(graft, cluster, ns, encoding):
    text = yaml.safe_dump(kubeconfig(cluster)).replace("\n", "\r\n")
    (graft.folder / "saved").write_bytes(text.encode(encoding))
    graft.apply([manifest("ConfigMap", "c")], "--kubeconfig", "saved", "-n", ns)
    assert exists(cluster, ns)


def test_a_wrong_context_is_named_with_the_nearest(graft, ns):
    assert 'no context "lib" (did you mean "lab"?)' in graft.plan(
        [config_map("c", ns)], "--context", "lib", code=1
    ).out.replace("\\", "")


def test_no_kubeconfig_is_a_clear_error(graft):
    assert "no kubeconfig" in graft.plan([config_map("c", "default")], code=1).text


def test_a_refused_token_says_so(graft, cluster, ns):
    use(graft, kubeconfig(cluster, {"token": "wrong"}))
    assert "refused the credentials" in graft.apply([config_map("c", ns)], code=1).text


def test_an_exec_plugin_runs_once_and_is_told_of_the_cluster(graft, cluster, ns):
    settings = {"provideClusterInfo": True, "args": ["product"], "env": [{"name": "SUFFIX", "value": "token"}]}
    body = """printf '{"status": {"token": "%s-%s", "expirationTimestamp": "9999-12-31T23:59:59Z"}}' "$1" "$SUFFIX\""""
    use(graft, kubeconfig(cluster, {"exec": plugin(graft, body) | settings}))
    graft.apply([config_map(f"c{index}", ns) for index in range(20)])
    assert [run["spec"]["cluster"]["server"] for run in runs(graft)] == [cluster.url]


def test_an_exec_plugin_runs_again_when_its_token_is_refused(graft, cluster, ns):
    body = f"if [ $(wc -l < runs) = 1 ]; then {prints(token='stale')}; else {prints(token='product-token')}; fi"
    use(graft, kubeconfig(cluster, {"exec": plugin(graft, body)}))
    graft.apply([config_map("c", ns)])
    assert len(runs(graft)) == 2


def test_an_exec_plugin_runs_again_when_its_token_has_expired(graft, cluster, ns):
    body = prints(token="product-token", expirationTimestamp="2020-01-01T00:00:00+02:00")
    use(graft, kubeconfig(cluster, {"exec": plugin(graft, body)}))
    graft.plan([config_map("c", ns)])
    assert len(runs(graft)) > 1


@pytest.mark.parametrize(
    ("body", "message"),
    [("echo please log in >&2; exit 3", "please log in"), ("echo half-a-secret", "printed no token")],
)
def test_a_failing_exec_plugin_is_explained(graft, cluster, ns, body, message):
    use(graft, kubeconfig(cluster, {"exec": plugin(graft, body)}))
    text = graft.plan([config_map("c", ns)], code=1).text
    assert message in text
    assert "half-a-secret" not in text


def test_a_missing_exec_plugin_shows_its_hint(graft, cluster, ns):
    use(graft, kubeconfig(cluster, {"exec": {"command": "no-such-login", "installHint": "get it from the wiki"}}))
    assert "get it from the wiki" in graft.plan([config_map("c", ns)], code=1).text


@pytest.mark.parametrize("form", ["files", "data", "plugin"])
def test_client_certificates(graft, cluster, ns, form):
    """The sandbox's API server takes tokens, so a front that demands the certificate adds one."""
    certificate, key = make_certificate(graft.folder, "client")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cluster.ca, cluster.ca.with_suffix(".key"))
    tls.load_verify_locations(certificate)
    tls.verify_mode = ssl.CERT_REQUIRED
    user = {
        "files": {"client-certificate": "../client.crt", "client-key": "../client.key"},
        "data": {"client-certificate-data": encoded(certificate), "client-key-data": encoded(key)},
        "plugin": {
            "exec": plugin(graft, prints(clientCertificateData=certificate.read_text(), clientKeyData=key.read_text()))
        },
    }[form]
    with running(cluster.start_proxy()) as inner, running(sandbox.Proxy(inner.connect, tls)) as front:
        front.before = lambda call: call.headers.update(authorization="Bearer product-token")
        use(graft, kubeconfig(cluster, user, server=front.url))
        graft.apply([config_map("c", ns)])
    assert exists(cluster, ns)


def test_a_server_that_cannot_be_verified_gets_no_request(graft, cluster, ns, kube_proxy):
    stranger, _ = make_certificate(graft.folder, "stranger")
    for settings in (
        {"certificate_authority_data": encoded(stranger)},
        {"certificate_authority_data": None},
        {"tls_server_name": "another.example"},
    ):
        use(graft, kubeconfig(cluster, server=kube_proxy.url, **settings))
        assert "TLS with 127.0.0.1" in graft.apply([config_map("c", ns)], code=1).text
    assert kube_proxy.calls == []


@pytest.mark.parametrize(
    "settings",
    [{"tls_server_name": "kubernetes.default"}, {"certificate_authority_data": None, "insecure_skip_tls_verify": True}],
    ids=["server-name", "insecure"],
)
def test_tls_settings(graft, cluster, ns, settings):
    use(graft, kubeconfig(cluster, **settings))
    graft.apply([config_map("c", ns)])
    assert exists(cluster, ns)


def test_proxy_url_is_used_and_the_environments_is_not_for_loopback(graft, cluster, ns):
    tunnels = []

    class Tunnel(socketserver.StreamRequestHandler):
        def handle(self):
            tunnels.append(self.rfile.readline().split()[1].decode())
            while self.rfile.readline().strip():
                pass
            with socket.create_connection(("127.0.0.1", cluster.port)) as server:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {server: self.connection, self.connection: server}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        graft.env["HTTPS_PROXY"] = url = f"http://127.0.0.1:{proxy.server_address[1]}"
        graft.plan([config_map("c", ns)])
        assert tunnels == []
        use(graft, kubeconfig(cluster, proxy_url=url, tls_server_name="kubernetes.default"))
        graft.apply([config_map("c", ns)])
        proxy.shutdown()
    assert set(tunnels) == {f"127.0.0.1:{cluster.port}"}


def allow(cluster, ns, *verbs):
    """Returns a kubeconfig's user who may do only this with the namespace's ConfigMaps."""
    cluster.kubectl("create", "role", "maps", f"--verb={','.join(verbs)}", "--resource=configmaps", "-n", ns)
    cluster.kubectl("create", "rolebinding", "maps", "--role=maps", "--user=limited", "-n", ns)
    return {"token": "product-token", "as": "limited"}


def test_a_caller_who_may_get_but_not_list(graft, cluster, ns):
    use(graft, kubeconfig(cluster, allow(cluster, ns, "get", "create", "patch", "delete")))
    source = [config_map(f"c{index}", ns, k="v") for index in range(20)]
    graft.apply(source)
    graft.plan(source, "--detailed-exitcode")
    assert set(graft.destroy().actions.values()) == {"delete"}


def test_what_may_not_be_read_is_not_created(graft, cluster, ns):
    use(graft, kubeconfig(cluster, allow(cluster, ns, "create", "patch")))
    assert "cannot get" in graft.apply([config_map("c", ns)], code=1).text
    assert not exists(cluster, ns)


def on_target(graft, ns, **target):
    return graft.stack({**kube("c", config_map("c", ns)), "target": "edge"}, targets={"edge": {"kubernetes": target}})


def test_a_target_by_server_and_plugin(graft, cluster, ns):
    login = plugin(graft, prints(token="product-token")) | {"command": "kube/plugin"}
    del graft.env["KUBECONFIG"]
    graft.apply(on_target(graft, ns, server=cluster.url, certificateAuthorityData=encoded(cluster.ca), exec=login))
    assert graft.destroy().actions == {"c": "delete"}


def test_a_target_by_secret(graft, cluster, ns):
    secret = manifest("Secret", "edge", stringData={"value": yaml.safe_dump(kubeconfig(cluster))})
    cluster.request("POST", f"/api/v1/namespaces/{ns}/secrets", secret)
    graft.apply(on_target(graft, ns, kubeconfigSecret={"name": "edge"}), "-n", ns)
    assert exists(cluster, ns)


def test_a_kubeconfig_beside_the_stack_is_found_at_teardown(graft, cluster, ns):
    graft.write("edge/config", yaml.safe_dump(kubeconfig(cluster)))
    graft.write("edge/stack.yaml", yaml.safe_dump(on_target(graft, ns, kubeconfig="config")))
    graft.run("apply", "-f", "edge/stack.yaml", "--yes")
    assert graft.destroy().actions == {"c": "delete"}


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"kubernets": {"context": "edge"}}, '"kubernetes"'),
        ({"kubernetes": {"contxt": "edge"}}, '"context"'),
        ({"kubernetes": {"context": ""}}, "context is empty"),
        ({"kubernetes": {"server": "https://127.0.0.1:1", "kubeconfig": "a"}}, "names its cluster twice"),
        ({"kubernetes": {"kubeconfigSecret": {"key": "a"}}}, "needs a name"),
        ({"provider": "aws"}, "its target is a provider's"),
    ],
)
def test_a_faulty_target_never_leads_to_the_default_cluster(graft, target, message):
    stack = graft.stack({**kube("c", config_map("c", "default")), "target": "edge"}, targets={"edge": target})
    assert message in graft.run("validate", *graft.input(stack), code=1).err
