"""With takeover, a dropped field of a cloud resource goes back to the provider's default."""

from harness import TRUST, cloud


def taken_over(resource):
    return [resource | {"lifecycle": {"takeover": True}}]


def test_a_dropped_field_goes_back_to_the_default_and_one_never_declared_stays(graft, aws):
    iam = aws.client("iam")
    limit = "arn:aws:iam::123456789012:policy/theirs"
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST, PermissionsBoundary=limit, MaxSessionDuration=7200)
    role = {"name": "app", "assume_role_policy": TRUST}
    graft.apply(taken_over(cloud("role", "aws_iam_role", **role, max_session_duration=7200)))

    source = taken_over(cloud("role", "aws_iam_role", **role))
    (change,) = graft.apply(source).rows["role"]["changes"]
    assert (change["path"], change["before"], change["after"]) == ("max_session_duration", 7200, 3600)
    live = iam.get_role(RoleName="app")["Role"]
    assert (live["MaxSessionDuration"], live["PermissionsBoundary"]["PermissionsBoundaryArn"]) == (3600, limit)
    graft.plan(source, "--detailed-exitcode")


def test_a_field_in_a_block_goes_back_and_one_with_no_default_is_named(graft, aws):
    def group(health, **fields):
        lambda_group = {"name": "g", "target_type": "lambda", "health_check": [{"enabled": True, **health}]}
        return taken_over(cloud("group", "aws_lb_target_group", **lambda_group, **fields))

    graft.apply(group({"healthy_threshold": 5, "path": "/up"}))
    row = graft.apply(group({})).rows["group"]
    assert [(each["path"], each["after"]) for each in row["changes"]] == [("health_check[0].healthy_threshold", 3)]
    assert row["notes"] == [
        "health_check.path is no longer declared, and keeps its value: the provider has no default for it"
    ]
    (live,) = aws.client("elbv2").describe_target_groups()["TargetGroups"]
    assert (live["HealthyThresholdCount"], live["HealthCheckPath"]) == (3, "/up")
