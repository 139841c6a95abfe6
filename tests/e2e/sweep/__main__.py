"""Usage: scripts/sweep [--record] [PROVIDER | TYPE]...

Prints each sample that did not pass. With --record, what became of each goes into catalog/derived/sweep.yaml.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml
from harness import ROOT, Graft

import sandbox

from .declarations import PROVIDERS, read_samples, type_of
from .servers import prepare, server_for
from .trial import HARMS, PASSED, Trial

RECORD = ROOT / "catalog" / "derived" / "sweep.yaml"


def sweep(provider, chosen, home):
    with server_for(provider, home / f"{provider}-server") as server:
        config, env = prepare(provider, server)
        (home / provider).mkdir()
        return Trial(Graft(home / provider, sandbox.base_env(home) | env, "sweep"), provider, config, chosen).run()


def record(outcomes):
    verdicts = yaml.safe_load(RECORD.read_text()) or {}
    verdicts |= {sample: outcome.verdict for sample, outcome in outcomes.items() if sample == type_of(sample)}
    lines = (f"{type}: {verdict}\n" for type, verdict in sorted(verdicts.items()))
    RECORD.write_text("# What became of each type in the sweep. scripts/sweep --record writes it.\n" + "".join(lines))


def main(words):
    names = [word for word in words if word != "--record"] or PROVIDERS
    samples = {provider: read_samples(provider) for provider in PROVIDERS}
    if unknown := [name for name in names if name not in samples and name not in samples.get(name.split("_")[0], ())]:
        sys.exit(f"no sample for {', '.join(unknown)}\n{__doc__}")
    outcomes = {}
    with tempfile.TemporaryDirectory() as home:
        for provider in sorted({name.split("_")[0] for name in names}):
            chosen = None if provider in names else [name for name in names if name in samples[provider]]
            outcomes |= sweep(provider, chosen, Path(home))
    for sample, outcome in outcomes.items():
        if outcome.verdict != PASSED:
            print(f"{outcome.verdict:16} {sample}: {outcome.detail}")
    print(dict(Counter(outcome.verdict for outcome in outcomes.values())))
    if "--record" in words:
        record(outcomes)
    return any(outcome.verdict in HARMS for outcome in outcomes.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
