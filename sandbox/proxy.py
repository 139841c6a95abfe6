"""A proxy that records each request, and lets a test answer it, delay it or lose its reply."""

import http.client
import ssl
import threading
import urllib.parse
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

type Reply = tuple[int, bytes] | tuple[int, bytes, dict[str, str]]

_READS = ("Describe", "Get", "List", "Head", "AssumeRole", "GET", "HEAD")


@dataclass
class Call:
    method: str
    path: str
    headers: dict[str, str]  # names in lower case
    body: bytes

    @property
    def action(self) -> str:
        """The AWS action where the request names one, else the HTTP method."""
        if "x-www-form-urlencoded" in self.headers.get("content-type", ""):
            form = urllib.parse.parse_qs(self.body.decode(errors="replace"))
            if "Action" in form:
                return form["Action"][0]
        return self.headers.get("x-amz-target", "").rpartition(".")[2] or self.method

    @property
    def is_write(self) -> bool:
        return not self.action.startswith(_READS) and "dryRun=" not in self.path


class Proxy:
    """`before` may answer in the server's place. `after` runs once the server has acted; raising loses the reply."""

    def __init__(self, connect: Callable[[], http.client.HTTPConnection], tls: ssl.SSLContext | None = None) -> None:
        self.connect = connect
        self.calls: list[Call] = []
        self.before: Callable[[Call], Reply | None] = lambda _: None
        self.after: Callable[[Call], object] = lambda _: None
        self._server = _Server(self)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def amend(self, call: Call, body: bytes) -> bytes:
        """The body that the client gets for the server's."""
        return body

    def writes(self) -> list[str]:
        return [call.action for call in self.calls if call.is_write]

    def reset(self) -> None:
        self.calls.clear()
        self.before = self.after = lambda _: None

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, proxy: Proxy) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.proxy = proxy

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A killed client, or a hook that raises to lose a reply, only closes the connection."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self) -> None:
        proxy = self.server.proxy
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.command, self.path, headers, self._read_body())
        proxy.calls.append(call)
        if injected := proxy.before(call):
            self._inject(*injected)
            return
        with closing(proxy.connect()) as upstream:
            sent = {name: value for name, value in headers.items() if name not in ("expect", "transfer-encoding")}
            upstream.request(call.method, call.path, call.body, sent)
            reply = upstream.getresponse()
            if "watch=" in call.path:
                proxy.after(call)
                self._stream(reply)
            else:
                body = reply.read()
                proxy.after(call)
                self._send(reply.status, reply.getheaders(), proxy.amend(call, body))

    do_GET = do_PUT = do_POST = do_DELETE = do_HEAD = do_PATCH = relay

    def _read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline().split(b";")[0], 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def _inject(self, status: int, body: bytes, headers: dict[str, str] | None = None) -> None:
        content_type = "application/json" if body.startswith(b"{") else "text/xml"
        self._send(status, ({"Content-Type": content_type} | (headers or {})).items(), body)

    def _send(self, status: int, headers: Iterable[tuple[str, str]], body: bytes) -> None:
        if self.command != "HEAD":
            headers = [(name, value) for name, value in headers if name.lower() != "content-length"]
            headers.append(("Content-Length", str(len(body))))
        self._send_head(status, headers)
        self.wfile.write(body)

    def _stream(self, reply: http.client.HTTPResponse) -> None:
        self.close_connection = True
        self._send_head(reply.status, reply.getheaders())
        while data := reply.read1():
            self.wfile.write(data)

    def _send_head(self, status: int, headers: Iterable[tuple[str, str]]) -> None:
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.end_headers()
