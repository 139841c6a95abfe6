"""A real PostgreSQL server, whose provider has no entry in the catalog."""

import os
import signal
import socket
import subprocess
from pathlib import Path

from .environment import BIN
from .servers import Servers, eventually, free_port

_ADMIN = "admin"


class Postgres:
    """An empty server that trusts everyone on loopback. Each instance is a server of its own."""

    def __init__(self, home: Path) -> None:
        self._servers = Servers(home)
        self.port = free_port()
        self.target = {
            "provider": "postgresql",
            "config": {"host": "127.0.0.1", "port": self.port, "username": _ADMIN, "sslmode": "disable"},
        }
        # PostgreSQL will not run as root, so root appears to it under another name.
        wrapper = ["unshare", "--user", "--map-user=nobody"] if os.geteuid() == 0 else []
        data = f"--pgdata={home / 'data'}"
        initdb = [str(BIN / "initdb"), data, f"--username={_ADMIN}", "--auth=trust", "--no-locale", "--no-sync"]
        subprocess.run([*wrapper, *initdb, "--encoding=UTF8"], check=True, stdout=subprocess.DEVNULL)
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "off",
            "dynamic_shared_memory_type": "mmap",  # leaves nothing in /dev/shm after a kill
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        self._servers.start("postgres", "-D", str(home / "data"), *flags, wrapper=wrapper)
        eventually(lambda: socket.create_connection(("127.0.0.1", self.port)), "PostgreSQL's port").close()
        eventually(lambda: self._psql("select 1", "postgres", _ADMIN).returncode == 0, "PostgreSQL")

    def _psql(self, statements: str, database: str, user: str) -> subprocess.CompletedProcess[str]:
        address = f"postgresql://{user}@127.0.0.1:{self.port}/{database}"
        flags = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only"]
        return subprocess.run(
            [BIN / "psql", *flags, "--command", statements, address], text=True, capture_output=True, check=False
        )

    def sql(self, statements: str, database: str = "postgres", user: str = _ADMIN) -> str:
        """The rows, one a line, with `|` between the columns. A statement that fails raises."""
        done = self._psql(statements, database, user)
        if done.returncode != 0:
            raise AssertionError(f"{statements}: {done.stderr}")
        return done.stdout.strip()

    def stop(self) -> None:
        self._servers.kill("postgres", signal.SIGQUIT)  # it takes its workers and its shared memory along
