"""As much of Google's APIs as the provider needs for the catalog's types."""

import itertools
import json
import urllib.parse

from sandbox.proxy import Proxy

PROJECT = "demo-project"
COMPUTE = f"/compute/v1/projects/{PROJECT}"
NETWORKS = f"{COMPUTE}/global/networks"
SUBNETWORKS = f"{COMPUTE}/regions/europe-west1/subnetworks"
BUCKETS = "/storage/v1/b"
ZONES = f"/dns/v1/projects/{PROJECT}/managedZones"
CLUSTERS = f"/container/v1/projects/{PROJECT}/locations/europe-west1/clusters"

LISTS = {"networks": "items", "subnetworks": "items", "b": "items", "o": "items", "anywhereCaches": "items"}
LISTS |= {name: name for name in ("managedZones", "rrsets", "clusters", "nodePools")}
DONE = {"name": "operation", "id": "1", "status": "DONE"}


def error(code, message):
    return code, json.dumps({"error": {"code": code, "message": message}}).encode()


def merge(live, patch):
    for key, value in patch.items():
        if value is None:
            live.pop(key, None)
        elif isinstance(value, dict):
            merge(live.setdefault(key, {}), value)
        else:
            live[key] = value


class Google(Proxy):
    """Keeps documents by their paths. It checks nothing but existence and GKE's label fingerprint."""

    def __init__(self):
        super().__init__(connect=None)
        self.objects = {}
        self.before = self.answer
        self._serial = itertools.count(1000)

    def env(self):
        endpoints = {"COMPUTE": "compute", "STORAGE": "storage", "DNS": "dns", "CONTAINER": "container"}
        endpoints |= {"IAM_BETA": "iam", "IAM": "iam", "SQL": "sql", "BIG_QUERY": "bigquery"}
        endpoints |= {"RESOURCE_MANAGER": "projects", "CLOUD_BILLING": "billing"}
        return {f"GOOGLE_{name}_CUSTOM_ENDPOINT": f"{self.url}/{path}/v1/" for name, path in endpoints.items()} | {
            "GOOGLE_PROJECT": PROJECT,
            "GOOGLE_REGION": "europe-west1",
            "GOOGLE_OAUTH_ACCESS_TOKEN": "test",
            "GCE_METADATA_HOST": self.url.removeprefix("http://"),
            # The provider asks who it is at an address that has no setting. The stub refuses to tunnel there.
            "HTTPS_PROXY": self.url,
            "HTTP_PROXY": self.url,
        }

    def add(self, collection, **body):
        path = f"{collection}/{body['name']}" + (f"/{body['type']}" if collection.endswith("rrsets") else "")
        serial = str(next(self._serial))
        link = "https://www.googleapis.com" + path
        assigned = {"id": serial, "selfLink": link, "fingerprint": "AA==", "timeCreated": serial}
        if collection == SUBNETWORKS:
            body["network"] = f"https://www.googleapis.com{NETWORKS}/{body['network'].rpartition('/')[2]}"
            body["region"] = link.partition("/subnetworks")[0]
            self.objects[f"{NETWORKS}/{body['network'].rpartition('/')[2]}"].setdefault("subnetworks", []).append(link)
        elif collection == BUCKETS:
            assigned |= {"id": body["name"], "storageClass": "STANDARD", "projectNumber": "1"}
        elif collection == CLUSTERS:
            assigned |= self._cluster_fields(body)
        elif collection.endswith("nodePools"):
            assigned |= {"status": "RUNNING", "version": "1.31.4-gke.100", "config": {}, "management": {}}
        self.objects[path] = assigned | body
        return self.objects[path]

    def _cluster_fields(self, body):
        network = body.setdefault("networkConfig", {})
        network["network"] = f"projects/{PROJECT}/global/networks/{body.pop('network', 'default').rpartition('/')[2]}"
        return {
            "status": "RUNNING",
            "location": "europe-west1",
            "locations": ["europe-west1-b"],
            "currentMasterVersion": "1.31.4-gke.100",
            "labelFingerprint": "first",
            "legacyAbac": {},
            "masterAuth": {},
            "shieldedNodes": {"enabled": True},
        }

    def within(self, collection):
        depth = collection.count("/") + (2 if collection.endswith("rrsets") else 1)
        found = self.objects.items()
        return [body for path, body in found if path.startswith(collection + "/") and path.count("/") == depth]

    def answer(self, call):
        url = urllib.parse.urlsplit(call.path)
        path, _, verb = urllib.parse.unquote(url.path).rstrip("/").partition(":")
        query = dict(urllib.parse.parse_qsl(url.query))
        parent, _, last = path.rpartition("/")
        body = json.loads(call.body or "{}")
        if "/operations/" in path or "/changes/" in path:
            reply = DONE | ({"status": "done"} if "/changes/" in path else {})
        elif (
            last in (*LISTS, "changes")
            and parent.startswith((ZONES + "/", CLUSTERS + "/"))
            and parent not in self.objects
        ):
            return error(404, f"{parent} was not found")
        elif path.startswith(("/projects/v1/", "/billing/v1/")):
            reply = {"projectId": last, "projectNumber": "1" if last == PROJECT else "2", "lifecycleState": "ACTIVE"}
        elif last in LISTS and call.method == "GET":
            wanted = {key: query[key] for key in ("name", "type") if key in query}
            reply = {LISTS[last]: [each for each in self.within(path) if wanted.items() <= each.items()]}
        elif last in LISTS:
            made = self.add(path, **(body.get("cluster") or body.get("nodePool") or body))
            reply = made if path in (BUCKETS, ZONES) else DONE
        elif last == "changes":
            reply = self._change_records(parent + "/rrsets", body)
        elif path not in self.objects:
            return error(404, f"{path} was not found")
        elif call.method == "GET":
            pools = {"nodePools": self.within(path + "/nodePools")} if parent == CLUSTERS else {}
            reply = self.objects[path] | pools
        else:
            return self._write(call.method, path, verb, body)
        return 200, json.dumps(reply).encode()

    def _change_records(self, collection, change):
        for record in change.get("deletions", []):
            del self.objects[f"{collection}/{record['name']}/{record['type']}"]
        for record in change.get("additions", []):
            self.add(collection, **record)
        return {"id": "1", "status": "done"}

    def _write(self, method, path, verb, body):
        live = self.objects[path]
        if method == "DELETE":
            del self.objects[path]
        elif verb == "setResourceLabels":
            if body.get("labelFingerprint") != live["labelFingerprint"]:
                return error(400, "the labels have changed")
            live |= {"resourceLabels": body.get("resourceLabels", {}), "labelFingerprint": str(next(self._serial))}
        elif verb:
            return error(400, f"the stub has no {verb}")
        elif path.startswith(BUCKETS):
            merge(live, body)
            return 200, json.dumps(live).encode()
        else:
            if method == "PUT":
                live.pop("labels", None)
            live |= body
        return 200, json.dumps(DONE | ({"status": "done"} if path.startswith(ZONES) else {})).encode()
