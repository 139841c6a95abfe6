"""Child processes that listen on loopback, and waiting for them."""

import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .environment import BIN

# The parent-death signal follows the thread that forked, so one long-lived thread starts every server.
_STARTER = ThreadPoolExecutor(max_workers=1)


def free_port() -> int:
    """A port below the ephemeral range, so that no outgoing connection takes it before its server does."""
    while True:
        port = random.SystemRandom().randrange(10_000, 32_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


def eventually[T](probe: Callable[[], T | None], what: str, seconds: float = 60) -> T:
    """Returns the probe's first true result."""
    deadline = time.monotonic() + seconds
    last: object = None
    while time.monotonic() < deadline:
        try:
            if result := probe():
                return result
            last = result
        except (OSError, LookupError, TypeError) as error:
            last = error
        time.sleep(0.1)
    raise AssertionError(f"waited {seconds} s for {what}; last saw {last!r}")


class Servers:
    """Owns child processes, one for each program. They end with this process, however it ends."""

    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self._home = home
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, program: str, *args: str, wrapper: Sequence[str] = ()) -> None:
        command = [*wrapper, "setpriv", "--pdeathsig", "KILL", str(BIN / program), *args]
        with open(self._home / f"{program}.log", "ab") as log:
            self._children[program] = _STARTER.submit(
                lambda: subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                )
            ).result()

    def kill(self, program: str, how: signal.Signals = signal.SIGKILL) -> None:
        child = self._children.pop(program)
        child.send_signal(how)
        child.wait()

    def kill_all(self) -> None:
        for program in reversed(list(self._children)):
            self.kill(program)
