"""Runs each Terraform module in a folder through adoption, change, teardown and a half-lost estate, on moto."""

import argparse
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from .cases import Case, read_cases
from .proof import Fault, prove


def outcome_of(folder: Path, case: Case, program: str, kept: Path | None) -> bool:
    with ExitStack() as cleanup:
        scratch = kept / case.name if kept else Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        try:
            print(f"ok    {case.name}: {prove(folder, case, program, scratch)}", flush=True)
        except Fault as fault:
            print(f"FAIL  {case.name}: " + str(fault).replace("\n", "\n        "), flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="modules", description=__doc__)
    parser.add_argument("folder", type=Path, help="with one folder for each module's repository")
    parser.add_argument("names", nargs="*", help="of cases; all whose module is there, if none is named")
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_name("cases.yaml"))
    parser.add_argument("--program", default="tofu", help="or the path of HashiCorp's terraform")
    parser.add_argument("--jobs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder for the states, ledgers and logs")
    options = parser.parse_args()
    folder = options.folder.resolve()
    known = [case for case in read_cases(options.cases) if (folder / case.source).is_dir()]
    cases = [case for case in known if case.name in options.names or not options.names]
    if missing := set(options.names) - {case.name for case in known}:
        parser.error(f"{options.cases} has no case with a module in {folder} for {', '.join(sorted(missing))}")
    if not cases:
        parser.error(f"{folder} holds none of the modules that {options.cases} names")
    os.environ["MOTO_IAM_LOAD_MANAGED_POLICIES"] = "true"
    kept = options.keep and options.keep.resolve()
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda case: outcome_of(folder, case, options.program, kept), cases))
    print(f"{sum(passed)} of {len(cases)} passed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
