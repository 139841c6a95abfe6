"""What a provider's errors and crashes mean, and whom they stop."""

import itertools
import json

import pytest
from harness import cloud


@pytest.mark.parametrize("name", ["ThrottledOrders", "AccessDeniedHook", "ExpiredToken", "EntityAlreadyExists"])
def test_a_name_that_reads_like_an_error_code_is_only_a_name(graft, aws, name):
    stack = [cloud("queue", "aws_sqs_queue", name=name), cloud("secret", "aws_secretsmanager_secret", name=name)]
    assert graft.apply(stack).actions == {"queue": "create", "secret": "create"}


def test_a_refusal_that_repeats_declared_text_is_neither_retried_nor_a_denial(graft, aws):
    text = "https response error StatusCode: 503, RequestID: 1, api error Throttling: StatusCode: 403"
    refusal = json.dumps({"__type": "InvalidParameterException", "message": f"bad description {text}"}).encode()
    aws.before = lambda call: (400, refusal) if call.action == "CreateSecret" else None
    result = graft.apply([cloud("secret", "aws_secretsmanager_secret", name="app", description=text)], code=1)
    assert aws.writes() == ["CreateSecret"]
    assert "was denied" not in result.text


def test_resources_that_crash_the_provider_fail_alone(graft, aws):
    ecs = aws.client("ecs")  # the provider panics on moto's description of a service
    ecs.create_cluster(clusterName="main")
    ecs.register_task_definition(family="web", containerDefinitions=[{"name": "app", "image": "app:1", "memory": 128}])
    culprits = []
    for name in ("web", "api", "jobs"):
        ecs.create_service(cluster="main", serviceName=name, taskDefinition="web:1", desiredCount=0)
        culprits.append(cloud(name, "aws_ecs_service", name=name, cluster="main") | {"find": {"id": f"main/{name}"}})
    groups = [cloud(f"log{n}", "aws_cloudwatch_log_group", name=f"app{n}") for n in range(12)]

    rows = graft.apply([*itertools.chain(*zip(culprits, groups, strict=False)), *groups[3:]], code=1).rows

    assert {id for id, row in rows.items() if row["error"]} == {"web", "api", "jobs"}
    assert "panic: " in rows["web"]["error"]
    assert len(aws.client("logs").describe_log_groups()["logGroups"]) == 12


def test_a_create_that_crashes_the_provider_fails_alone(graft, aws):
    aws.before = lambda call: (200, b"{}") if call.action == "CreateCluster" else None  # the provider expects a cluster
    groups = [cloud(f"log{n}", "aws_cloudwatch_log_group", name=f"app{n}") for n in range(12)]

    rows = graft.apply([cloud("main", "aws_ecs_cluster", name="main"), *groups], code=1).rows

    assert {id for id, row in rows.items() if row["error"]} == {"main"}
    assert "panic: " in rows["main"]["error"]
    assert aws.writes().count("CreateCluster") == 2  # the second time alone, after a look
    assert len(aws.client("logs").describe_log_groups()["logGroups"]) == 12
