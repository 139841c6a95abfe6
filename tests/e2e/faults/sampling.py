"""Chooses the faults of a sweep."""

import itertools
import random

from .estate import PHASES


def trials(rig, seed, channels=("kubernetes", "aws", "ledger")):
    """Every fault point once, three to a trial. The kinds take turns, so a short prefix still has them all."""
    rng = random.Random(seed)
    columns = []
    for phase in PHASES:
        by_kind = {}
        points = [fault for fault in rig.points(phase) if fault.channel in channels]
        for fault in rng.sample(points, len(points)):
            by_kind.setdefault((fault.channel, fault.kind), []).append(fault)
        columns.append([fault for row in itertools.zip_longest(*by_kind.values()) for fault in row if fault])
    return [
        {phase: fault for phase, fault in zip(PHASES, row, strict=True) if fault}
        for row in itertools.zip_longest(*columns)
    ]
