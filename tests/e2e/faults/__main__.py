"""Runs the fault sweep at length. With no limit it takes every fault point."""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import sandbox

from .sampling import trials
from .trial import Rig


def sweep(options, worker):
    """Takes this worker's share on servers of its own. Returns the faults that struck, and the trials that failed."""
    struck = failed = 0
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster, aws = sandbox.Cluster(home / "cluster"), sandbox.Aws(home / "aws")
        stack.callback(cluster.stop)
        stack.callback(aws.stop)
        rig = Rig(home, cluster, aws, not options.without_module)
        for faults in trials(rig, options.seed, options.channel)[: options.trials][worker :: options.jobs]:
            name = " ".join(f"{phase}={fault}" for phase, fault in faults.items())
            try:
                struck += rig.check(faults)
                print(f"ok     {name}", flush=True)
            except AssertionError as error:
                failed += 1
                print(f"FAILED {name}\n{error}", flush=True)
    return struck, failed


def main():
    parser = argparse.ArgumentParser(prog="faults", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=int, help="stop after so many; each has three fault points")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--channel", nargs="+", default=["kubernetes", "aws", "ledger"])
    parser.add_argument("--without-module", action="store_true", help="OpenTofu takes most of a trial's time")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = list(pool.map(sweep, [options] * options.jobs, range(options.jobs)))
    struck, failed = map(sum, zip(*results, strict=True))
    print(f"{struck} fault points ended as the clean run did; {failed} trials failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
