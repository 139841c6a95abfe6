"""Types outside the catalog, each made beforehand, then declared as it stands, applied and destroyed.

Run with -s for what became of each.
"""

import functools
from collections import Counter

import pytest
from harness import cloud
from strangers import STRANGERS, leave_parents

# graft says that it has not looked, and with adopt: false goes on to create.
NOT_FOUND = {"aws_apigatewayv2_authorizer"}
# moto fails a call that the provider's read makes.
UNREADABLE = {"aws_appautoscaling_target", "aws_cloudwatch_dashboard", "aws_sfn_state_machine"}


def outcome_of(row, before, after):
    if any(each not in after for each in before):
        return "lost or overwritten"
    if len(after) > len(before) or (not row["error"] and row["action"] == "create"):
        return "duplicated"
    return "refused" if row["error"] else row["action"]


@pytest.mark.parametrize("adopt", [True, False])
def test_none_is_lost_or_overwritten(graft, aws, adopt):
    client = functools.cache(aws.client)
    made = leave_parents(client)
    seeded = {type: make(client, made) for type, make in STRANGERS.items()}
    before = {type: live() for type, (_, live) in seeded.items()}
    source = [cloud(type, type, **fields) | {"lifecycle": {"adopt": adopt}} for type, (fields, _) in seeded.items()]
    faults = graft.run("validate", *graft.input(source), code=None).err
    invalid = {type for type in seeded if f"{type} cannot be looked for" in faults}

    rows = graft.apply([each for each in source if each["id"] not in invalid], "--timeout", "3m", code=None).rows
    rows |= {type: {"error": "it cannot be looked for"} for type in invalid}
    applied = {type: live() for type, (_, live) in seeded.items()}
    writes = [
        call.action + call.path
        for call in aws.calls
        if call.is_write and "Validate" not in call.action and "Get" not in call.path
    ]
    graft.destroy(code=None)

    outcomes = {type: outcome_of(rows[type], before[type], applied[type]) for type in seeded}
    for type, outcome in outcomes.items():
        print(f"{outcome:12} {type}: {rows[type]['error'] or rows[type]['reason']}")
    print(Counter(outcomes.values()), writes)
    assert len(outcomes) >= 40 and all(before.values())
    assert [type for type, (_, live) in seeded.items() if any(each not in live() for each in before[type])] == []
    expected = "adopt" if adopt else "refused"
    assert {type for type, outcome in outcomes.items() if outcome != expected} <= NOT_FOUND | UNREADABLE
    if adopt:
        assert writes == [] and set(outcomes.values()) <= {"adopt", "refused"}
    else:
        assert {type for type in seeded if "did not create" not in str(rows[type]["error"])} <= NOT_FOUND | UNREADABLE
