"""A Kubernetes control plane."""

import http.client
import json
import ssl
import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

from .environment import BIN
from .proxy import Proxy
from .servers import Servers, eventually, free_port

# graft is the user "product", and only its requests are audited.
_USERS = ("product", "harness")
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["ResponseStarted", "ResponseComplete"],
    "rules": [{"level": "Metadata", "users": ["product"]}, {"level": "None"}],
}


class Cluster:
    """etcd, kube-apiserver and kube-controller-manager. There is no kubelet, so no Pod runs."""

    def __init__(self, home: Path, *api_flags: str) -> None:
        self.home = home
        self._api_flags = api_flags
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.ca = home / "certs" / "apiserver.crt"
        self._servers = Servers(home)
        self._etcd = f"http://127.0.0.1:{free_port()}"
        self._audited: list[dict[str, Any]] = []
        self._audit_offset = 0
        self.kubeconfig = self.write_kubeconfig(home / "product.kubeconfig")
        self.admin_kubeconfig = self.write_kubeconfig(home / "harness.kubeconfig", token="harness-token")
        (home / "tokens.csv").write_text("".join(f"{user}-token,{user},{user},system:masters\n" for user in _USERS))
        (home / "audit.json").write_text(json.dumps(_AUDIT_POLICY))
        subprocess.run([BIN / "openssl", "genrsa", "-out", home / "sa.key", "2048"], check=True, capture_output=True)
        self._start_etcd()
        self.start_api_server()
        self._start_controllers()

    def _start_etcd(self) -> None:
        self._servers.start(
            "etcd",
            f"--data-dir={self.home}/etcd",
            f"--listen-client-urls={self._etcd}",
            f"--advertise-client-urls={self._etcd}",
            f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
            "--unsafe-no-fsync",
        )

    def start_api_server(self) -> None:
        self._servers.start(
            "kube-apiserver",
            f"--etcd-servers={self._etcd}",
            f"--cert-dir={self.home}/certs",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/16",
            f"--token-auth-file={self.home}/tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://sandbox.invalid",
            f"--service-account-key-file={self.home}/sa.key",
            f"--service-account-signing-key-file={self.home}/sa.key",
            f"--audit-policy-file={self.home}/audit.json",
            f"--audit-log-path={self.home}/audit.log",
            "--audit-log-maxsize=4000",
            *self._api_flags,
        )
        eventually(lambda: self._exchange("GET", "/readyz")[0] == 200, "kube-apiserver", seconds=180)

    def _start_controllers(self) -> None:
        self._servers.start(
            "kube-controller-manager",
            f"--kubeconfig={self.admin_kubeconfig}",
            "--leader-elect=false",
            "--secure-port=0",
            "--controllers=serviceaccount,namespace,garbagecollector",
        )
        eventually(lambda: self.request("GET", "/api/v1/namespaces/default/serviceaccounts/default"), "controllers")

    def kill_api_server(self) -> None:
        self._servers.kill("kube-apiserver")

    def restart_api_server(self) -> None:
        self.kill_api_server()
        self.start_api_server()

    def stop(self) -> None:
        self._servers.kill_all()

    def start_proxy(self) -> Proxy:
        """A recording proxy in front of the API server, with the same certificate. The caller stops it."""
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.ca, self.ca.with_suffix(".key"))
        return Proxy(lambda: self._connect(timeout=None), tls)

    def write_kubeconfig(self, path: Path, token: str = "product-token", url: str | None = None) -> Path:
        cluster = {"server": url or self.url, "certificate-authority": str(self.ca)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": "lab", "user": {"token": token}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
        }
        path.write_text(json.dumps(config))
        return path

    def _connect(self, timeout: float | None) -> http.client.HTTPConnection:
        tls = ssl.create_default_context(cafile=self.ca)
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=timeout, context=tls)

    def _exchange(self, method: str, path: str, body: str = "", content_type: str = "") -> tuple[int, bytes]:
        headers = {"Authorization": "Bearer harness-token", "Content-Type": content_type}
        with closing(self._connect(timeout=60)) as connection:
            connection.request(method, path, body.encode(), headers)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def request(self, method: str, path: str, body: Any = None, content_type: str = "application/json") -> Any:
        """Returns the decoded reply, or None for 404. Much quicker than kubectl."""
        status, reply = self._exchange(method, path, "" if body is None else json.dumps(body), content_type)
        if status == 404:
            return None
        if status >= 400:
            raise OSError(f"{method} {path} gave {status}: {reply.decode()}")
        return json.loads(reply)

    def kubectl(self, *args: str, stdin: str | None = None) -> str:
        command = [str(BIN / "kubectl"), f"--kubeconfig={self.admin_kubeconfig}", f"--cache-dir={self.home}/cache"]
        done = subprocess.run([*command, *args], input=stdin, text=True, capture_output=True, timeout=300, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def get(self, kind: str, name: str, namespace: str = "default") -> Any:
        text = self.kubectl("get", kind, name, "-n", namespace, "-ojson", "--ignore-not-found", "--show-managed-fields")
        return json.loads(text) if text.strip() else None

    def calls(self) -> list[dict[str, Any]]:
        """Every request that graft has made since the cluster started, from the audit log."""
        with open(self.home / "audit.log", "rb") as log:
            log.seek(self._audit_offset)
            for line in log:
                if line.endswith(b"\n"):
                    self._audited.append(json.loads(line))
                    self._audit_offset += len(line)
        return list(self._audited)

    def writes(self) -> list[dict[str, Any]]:
        """Requests to write, including those that were refused or changed nothing."""
        return [
            call
            for call in self.calls()
            if call["verb"] not in ("get", "list", "watch")
            and "dryRun" not in call["requestURI"]
            and not call.get("objectRef", {}).get("resource", "").endswith(("leases", "reviews", "events"))
        ]
