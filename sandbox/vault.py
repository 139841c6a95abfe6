"""A real Vault server, whose provider has no entry in the catalog."""

import http.client
import json
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from typing import Any

from .servers import Servers, eventually, free_port

_ROOT_TOKEN = "sandbox-root-token"


class Vault:
    """An unsealed server that keeps its data in memory, with a key-value engine at `secret/`."""

    def __init__(self, home: Path) -> None:
        self._servers = Servers(home)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.target = {
            "provider": "vault",
            "config": {"address": self.url, "token": _ROOT_TOKEN, "skip_child_token": True},
        }
        self._servers.start(
            "vault",
            "server",
            "-dev",
            "-dev-no-store-token",
            f"-dev-root-token-id={_ROOT_TOKEN}",
            f"-dev-listen-address=127.0.0.1:{self.port}",
            wrapper=["env", "--ignore-environment", f"HOME={home}"],
        )
        eventually(lambda: self._send("GET", "secret/config", None)[0] == HTTPStatus.OK, "Vault")

    def _send(self, method: str, path: str, body: Any) -> tuple[int, bytes]:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            text = None if body is None else json.dumps(body)
            connection.request(method, f"/v1/{path}", text, {"X-Vault-Token": _ROOT_TOKEN})
            response = connection.getresponse()
            return response.status, response.read()

    def call(self, method: str, path: str, body: Any = None) -> Any:
        """The reply's `data`, or its `auth` for a new token. None if nothing is there. Any other refusal raises."""
        status, text = self._send(method, path, body)
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.NO_CONTENT):
            return None
        if status != HTTPStatus.OK:
            raise AssertionError(f"{method} {path} gave {status}: {text.decode()}")
        reply = json.loads(text)
        return reply.get("data") or reply.get("auth")

    def stop(self) -> None:
        self._servers.kill_all()
