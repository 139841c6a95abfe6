"""A seeded sample of the sweep; scripts/sweep runs all of it."""

import json
import random

import pytest
import yaml
from harness import ROOT
from sweep.declarations import read_samples
from sweep.servers import prepare
from sweep.trial import PASSED, Trial

SWEPT = yaml.safe_load((ROOT / "catalog/derived/sweep.yaml").read_text())
# Their providers wait for seconds or minutes, so only the whole sweep has them.
SLOW = ("acm", "event_permission", "kinesis", "firehose", "sqs", "eks", "instance", "vpn", "lambda", "route53", "efs")


@pytest.mark.parametrize(("provider", "count"), [("aws", 8), ("vault", 6)])
def test_a_sample_of_the_sweep(request, graft, provider, count):
    passed = {type: fields for type, fields in read_samples(provider).items() if SWEPT.get(type) == PASSED}
    quick = [type for type, fields in passed.items() if not any(word in json.dumps([type, fields]) for word in SLOW)]
    chosen = random.Random(1).sample(quick, count)
    config, _ = prepare(provider, request.getfixturevalue(provider))
    outcomes = Trial(graft, provider, config, chosen).run()
    assert {sample: outcomes[sample] for sample in chosen if outcomes[sample].verdict != PASSED} == {}
