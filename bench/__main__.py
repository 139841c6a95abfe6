"""graft's speed against its goals. Each part starts servers of its own."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from . import objects, state, subnets
from .measure import Figure

_PARTS: dict[str, Callable[[Path, int], Iterator[Figure]]] = {
    "kubectl": objects.beside_kubectl,
    "tofu": lambda folder, _: subnets.beside_tofu(folder),
    "state": lambda folder, _: state.large_state(folder),
    "chain": objects.chains,
    "scale": objects.ten_times,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=list(_PARTS), help="all, if none is named")
    parser.add_argument("--objects", type=int, default=10_000)
    options = parser.parse_args()
    missed = 0
    for name in options.parts or _PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for figure in _PARTS[name](Path(folder), options.objects):
                print(figure, flush=True)
                missed += not figure.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
