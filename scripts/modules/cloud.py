"""moto, with the settings that it forgets and for which OpenTofu too would write on each run."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, unquote

from sandbox import Aws, Call, Reply


class Cloud(Aws):
    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._group_tags: dict[str, dict[str, str]] = {}
        self.before = self._tag_node_group

    def _tag_node_group(self, call: Call) -> Reply | None:
        path, _, query = call.path.partition("?")
        arn = unquote(path).removeprefix("/tags/")
        if ":nodegroup/" not in arn or not call.is_write:
            return None
        self._group_tags[arn] |= json.loads(call.body or "{}").get("tags", {})
        for key in parse_qs(query).get("tagKeys", []):
            del self._group_tags[arn][key]
        return 200, b"{}"

    def amend(self, call: Call, body: bytes) -> bytes:
        if call.path.startswith("/clusters") and body.startswith(b'{"cluster":'):
            cluster = {"accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}} | json.loads(body)["cluster"]
            return json.dumps({"cluster": cluster}).encode()
        if call.path.startswith("/clusters") and body.startswith(b'{"nodegroup":'):
            group = json.loads(body)["nodegroup"] | {"updateConfig": {"maxUnavailablePercentage": 33}}
            group["tags"] = self._group_tags.setdefault(group["nodegroupArn"], group.get("tags") or {})
            return json.dumps({"nodegroup": group}).encode()
        if re.fullmatch(r"/2015-03-31/functions/[^/]+", call.path) and body.startswith(b'{"Configuration":'):
            function = json.loads(body)
            function["Configuration"].setdefault("LoggingConfig", {"LogFormat": "Text"})
            return json.dumps(function).encode()
        if call.action == "DescribeServices":
            limits = {"deploymentConfiguration": {"maximumPercent": 200, "minimumHealthyPercent": 66}}
            reply = json.loads(body)
            return json.dumps(reply | {"services": [each | limits for each in reply.get("services", [])]}).encode()
        return super().amend(call, body)
