"""Strikes one write of one run."""

import json
import os
import signal
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_OF_ANY_SERVER = ("kill_before", "kill_after", "interrupt", "lost_reply", "throttled", "denied", "server_error")
KINDS = {
    "kubernetes": (*_OF_ANY_SERVER, "server_restart"),
    "aws": (*_OF_ANY_SERVER, "provider_crash", "lagging_reads"),
    "ledger": ("kill_before", "kill_after", "full_disk"),
}


class Fault(NamedTuple):
    channel: str
    kind: str
    write: int  # its number among that channel's writes, from 0

    def __str__(self):
        return f"{self.channel}:{self.kind}:{self.write}"


def _aws_error(status, code):
    error = f"<Error><Code>{code}</Code><Message>injected</Message></Error>"
    return status, f"<Response><Errors>{error}</Errors></Response>".encode()


def _kubernetes_error(status, reason):
    return status, json.dumps({"kind": "Status", "code": status, "reason": reason, "message": "injected"}).encode()


_REFUSALS = {
    ("aws", "throttled"): _aws_error(503, "RequestLimitExceeded"),
    ("aws", "denied"): _aws_error(403, "UnauthorizedOperation"),
    ("aws", "server_error"): _aws_error(500, "InternalError"),
    ("kubernetes", "throttled"): (*_kubernetes_error(429, "TooManyRequests"), {"Retry-After": "1"}),
    ("kubernetes", "denied"): _kubernetes_error(403, "Forbidden"),
    ("kubernetes", "server_error"): _kubernetes_error(500, "InternalError"),
}


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Injector:
    """The hooks of one proxy. `on_write` is called after each write that reached the server."""

    def __init__(self, channel, fault, cluster, on_write):
        self.channel, self.cluster, self.on_write = channel, cluster, on_write
        self.kind = fault.kind if fault and fault.channel == channel else None
        self.target = fault.write if self.kind else -1
        self.pid = None
        self.writes = 0
        self.struck = None  # the call
        self.children = []
        self._lagging = []
        self._lock = threading.Lock()

    def before(self, call):
        with self._lock:
            if not call.is_write:
                return self._lag(call)
            self.writes += 1
            if self.writes - 1 != self.target:
                return None
            self.struck, self.children = call, descendants(self.pid)
        if self.kind == "interrupt":
            os.kill(self.pid, signal.SIGINT)
        if self.kind == "kill_before":
            os.kill(self.pid, signal.SIGKILL)
            raise ConnectionError
        return _REFUSALS.get((self.channel, self.kind))

    def after(self, call):
        if call.is_write:
            self.on_write()
        if call is not self.struck:
            return
        if self.kind == "lagging_reads" and call.action in ("CreateVpc", "CreateSubnet"):
            self._lagging = [call.action.removeprefix("Create")] * 2
        elif self.kind == "kill_after":
            os.kill(self.pid, signal.SIGKILL)
        elif self.kind == "provider_crash":
            self._kill_providers()
        elif self.kind == "server_restart":
            self.cluster.kill_api_server()
        if self.kind in ("lost_reply", "server_restart"):
            raise ConnectionError

    def _lag(self, call):
        """Denies that the new object exists, as EC2 may for a while."""
        if not self._lagging or call.action != f"Describe{self._lagging[0]}s":
            return None
        thing = self._lagging.pop()
        if f"{thing}Id.1=".encode() in call.body:
            return _aws_error(400, f"Invalid{thing}ID.NotFound")
        return 200, f"<Describe{thing}sResponse><{thing.lower()}Set/></Describe{thing}sResponse>".encode()

    def _kill_providers(self):
        for pid in self.children:
            with suppress(OSError):
                if Path(f"/proc/{pid}/comm").read_text().startswith("terraform-prov"):
                    os.kill(pid, signal.SIGKILL)
