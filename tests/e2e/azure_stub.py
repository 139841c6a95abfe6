"""As much of Azure's sign-in and Resource Manager as the provider needs for resource groups and AKS."""

import base64
import json
import ssl
import subprocess

from sandbox import BIN, Proxy

SUBSCRIPTION = "00000000-0000-0000-0000-000000000001"
TENANT = "00000000-0000-0000-0000-000000000002"
CLIENT = "00000000-0000-0000-0000-000000000003"
GROUPS = f"/subscriptions/{SUBSCRIPTION}/resourceGroups"
AKS = "providers/Microsoft.ContainerService/managedClusters"


def error(status, code):
    return status, json.dumps({"error": {"code": code, "message": code}}).encode()


def unsigned_token():
    parts = [{"alg": "none"}, {"oid": CLIENT, "appid": CLIENT, "tid": TENANT}, {}]
    return ".".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts)


class Azure(Proxy):
    """Keeps documents by their ids, whose case does not count. It checks nothing but existence."""

    def __init__(self, folder):
        self._certificate, key = folder / "azure.crt", folder / "azure.key"
        request = [
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
            "-subj",
            "/CN=stub",
        ]
        files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", self._certificate]
        subprocess.run([BIN / "openssl", *request, *files], check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self._certificate, key)
        super().__init__(connect=None, tls=tls)
        self._objects = {}
        self._finished = {"Azure-AsyncOperation": f"{self.url}/operation", "Retry-After": "0"}
        self.before = self.answer

    def env(self):
        """The provider learns every other address from the metadata host."""
        return {
            "ARM_METADATA_HOSTNAME": self.url.removeprefix("https://"),
            "ARM_SUBSCRIPTION_ID": SUBSCRIPTION,
            "ARM_TENANT_ID": TENANT,
            "ARM_CLIENT_ID": CLIENT,
            "ARM_CLIENT_SECRET": "test",
            "ARM_USE_CLI": "false",
            "ARM_USE_MSI": "false",
            "ARM_MSI_ENDPOINT": self.url,
            "SSL_CERT_FILE": str(self._certificate),
            "HTTPS_PROXY": self.url,
            "HTTP_PROXY": self.url,
        }

    def get(self, id):
        return self._objects.get(id.lower())

    def put(self, id, /, **body):
        id = (self.get(id) or {}).get("id", id)
        properties = body.setdefault("properties", {})
        properties["provisioningState"] = "Succeeded"
        for pool in properties.get("agentPoolProfiles", []):
            self.put(f"{id}/agentPools/{pool['name']}", properties=dict(pool))
        self._objects[id.lower()] = body | {"id": id, "name": id.rpartition("/")[2]}
        return self.get(id)

    def writes(self):
        """Signing in and fetching a cluster's credentials are POSTs that change nothing."""
        changes = (call for call in self.calls if call.method in ("PUT", "PATCH", "DELETE") or "/register" in call.path)
        return [f"{call.method} {call.path.partition('?')[0].rpartition('/')[2]}" for call in changes]

    def answer(self, call):
        path = call.path.partition("?")[0].replace("//", "/")
        if path == "/metadata/endpoints":
            reply = self._endpoints()
        elif path.endswith("/token"):
            reply = {"access_token": unsigned_token(), "token_type": "Bearer", "expires_in": 3600}
        elif path.endswith("/resources") and call.method == "GET":
            reply = {"value": self._clusters_within(path.removesuffix("resources"))}
        elif path == "/operation":
            reply = {"status": "Succeeded"}
        elif path.endswith("/providers"):
            reply = {"value": []}
        elif path.endswith("Credential"):
            reply = {"kubeconfigs": []}
        elif call.method == "PUT":
            body = json.dumps(self.put(path, **json.loads(call.body))).encode()
            return 200, body, self._finished
        elif not self.get(path):
            return error(404, "ResourceNotFound")
        elif call.method == "DELETE":
            del self._objects[path.lower()]
            return 202, b"", self._finished
        else:
            reply = self.get(path)
            reply |= json.loads(call.body or "{}")
        return 200, json.dumps(reply).encode()

    def _clusters_within(self, scope):
        clusters = (body for body in self._objects.values() if body["id"].rpartition("/")[0].endswith(AKS))
        return [body for body in clusters if body["id"].lower().startswith(scope.lower())]

    def _endpoints(self):
        sign_in = {"loginEndpoint": self.url, "audiences": [self.url], "tenant": "common", "identityProvider": "AAD"}
        return {
            "name": "Stub",
            "authentication": sign_in,
            "resourceManager": self.url,
            "microsoftGraphResourceId": self.url,
            "suffixes": {"storage": "localhost", "keyVaultDns": "localhost"},
        }
