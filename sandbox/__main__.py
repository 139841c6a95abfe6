"""`python -m sandbox demo` shows graft at work. `python -m sandbox serve` keeps the sandbox up for you."""

import argparse
import shlex
import signal
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from . import BIN, Aws, Cluster, base_env, demo

_THE_CALLERS_OWN = ("HOME", "PATH", "XDG_CACHE_HOME", "NO_COLOR")


def serve(env: dict[str, str], home: Path) -> None:
    print("The sandbox is up, with a VPC and a subnet that another tool left. In another terminal:\n")
    print("unset AWS_PROFILE AWS_SESSION_TOKEN")
    for name, value in env.items():
        if name not in _THE_CALLERS_OWN:
            print(f"export {name}={shlex.quote(value)}")
    print(f'export PATH="$PATH":{shlex.quote(str(BIN))}')
    print(f"build/graft apply -f examples/network --ledger {shlex.quote(str(home / 'ledger'))}")
    print("\nCtrl-C stops the sandbox and discards all that is in it.", flush=True)
    signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(prog="sandbox", description=__doc__)
    parser.add_argument("command", choices=["demo", "serve"])
    command = parser.parse_args().command
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="graft-sandbox-")))
        aws = Aws(home / "aws")
        cleanup.callback(aws.stop)
        cluster = Cluster(home / "cluster")
        cleanup.callback(cluster.stop)
        env = base_env(home) | aws.env() | {"KUBECONFIG": str(cluster.kubeconfig)}
        demo.leave_half_a_network(aws)
        if command == "demo":
            demo.Demo(aws, cluster, env, home).run()
        else:
            serve(env, home)


main()
