"""Databases, clusters and load balancers. The provider waits a minute or more for each write, so they run at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import TRUST, Graft, cloud, make_subnet, make_vpc, network, sent, tag_list

import sandbox

FOREIGN = {"owner": "other-tool"}


def database(**fields):
    usual = {"engine": "postgres", "engine_version": "15", "instance_class": "db.t3.micro", "allocated_storage": 20}
    return cloud("db", "aws_db_instance", identifier="orders", username="app", **usual | fields)


def make_database(aws, name="orders"):
    aws.client("rds").create_db_instance(
        DBInstanceIdentifier=name,
        Engine="postgres",
        EngineVersion="15.4",
        DBInstanceClass="db.t3.micro",
        AllocatedStorage=20,
        MasterUsername="app",
        MasterUserPassword="live-password",
        StorageEncrypted=True,
        Tags=tag_list(FOREIGN),
    )


def platform(**more):
    both = ["${a.id}", "${b.id}"]
    cluster = {"version": "1.31", "role_arn": "${role.arn}", "vpc_config": {"subnet_ids": both}}
    return [
        *network(),
        cloud("role", "aws_iam_role", name="eks", assume_role_policy=TRUST, **more),
        cloud("eks", "aws_eks_cluster", name="control", bootstrap_self_managed_addons=False, **cluster, **more),
        cloud("lb", "aws_lb", name="web", subnets=both, **more),
        cloud("tg", "aws_lb_target_group", name="tg", port=80, protocol="HTTP", vpc_id="${vpc.id}", **more),
    ]


def created_and_settled(graft, aws):
    source = [*platform(), database(password="declared-password")]
    result = graft.apply(source)
    assert set(result.actions.values()) == {"create"} and "declared-password" not in result.text
    assert [call["MasterUserPassword"] for call in sent(aws, "CreateDBInstance")] == ["declared-password"]
    graft.plan(source, "--detailed-exitcode")
    assert graft.plan([*platform(), database(password="another-password")]).actions["db"] == "update"


def adopted_and_tagged(graft, aws):
    ec2, elb = aws.client("ec2"), aws.client("elbv2")
    vpc = make_vpc(ec2, Name="prod")
    both = [make_subnet(ec2, vpc, 0), make_subnet(ec2, vpc, 1)]
    role = aws.client("iam").create_role(RoleName="eks", Path="/p/", AssumeRolePolicyDocument=TRUST)["Role"]["Arn"]
    private = {"subnetIds": both[::-1], "endpointPrivateAccess": True, "endpointPublicAccess": False}
    aws.client("eks").create_cluster(name="control", version="1.31", roleArn=role, resourcesVpcConfig=private)
    elb.create_load_balancer(Name="web", Subnets=both, Scheme="internal", Tags=tag_list(FOREIGN))
    elb.create_target_group(Name="tg", Protocol="HTTP", Port=80, VpcId=vpc, TargetType="ip")
    make_database(aws, "theirs")

    assert graft.plan([database()]).actions == {"db": "create"}
    assert set(graft.apply(platform()).actions.values()) == {"adopt"} and aws.writes() == []
    graft.apply(platform(tags={"team": "net"}))
    written = [call.action + call.path for call in aws.calls if call.is_write]
    assert len(written) == 4 and all("tag" in call.lower() for call in written)


def password_sent_only_when_changed(graft, aws):
    make_database(aws)
    assert graft.apply([database(password="first-password", apply_immediately=True)]).actions == {"db": "adopt"}
    assert aws.writes() == []
    source = [database(password="second-password", apply_immediately=True)]
    assert "second-password" not in graft.apply(source).text
    (modify,) = sent(aws, "ModifyDBInstance")
    assert (modify["MasterUserPassword"], modify["ApplyImmediately"]) == ("second-password", "true")
    assert modify.keys() <= {"Action", "Version", "DBInstanceIdentifier", "MasterUserPassword", "ApplyImmediately",
                             "DeletionProtection"}  # fmt: skip
    graft.plan(source, "--detailed-exitcode")


def pending_change_sent_once(graft, aws):
    def defer(call):
        """RDS accepts the change and goes on reporting the old class. moto applies it at once."""
        if call.action == "ModifyDBInstance":
            aws.client("rds").modify_db_instance(DBInstanceIdentifier="orders", DBInstanceClass="db.t3.micro")

    make_database(aws)
    aws.after = defer
    source = [database(instance_class="db.t3.large")]
    assert "maintenance window" in graft.apply(source).err
    again = graft.apply(source)
    assert again.actions == {"db": "none"} and "maintenance window" in str(again.rows["db"]["notes"])
    (modify,) = sent(aws, "ModifyDBInstance")
    assert (modify["DBInstanceClass"], modify["ApplyImmediately"]) == ("db.t3.large", "false")


def deleted_with_a_final_snapshot(graft, aws):
    make_database(aws)
    graft.apply([{**database(delete_automated_backups=False), "lifecycle": {"delete": "always"}}])
    assert graft.destroy().actions == {"db": "delete"}
    (delete,) = sent(aws, "DeleteDBInstance")
    assert (delete["SkipFinalSnapshot"], delete["DeleteAutomatedBackups"]) == ("false", "false")
    assert delete["FinalDBSnapshotIdentifier"].startswith("orders-final-")


STORIES = [
    created_and_settled,
    adopted_and_tagged,
    password_sent_only_when_changed,
    pending_change_sent_once,
    deleted_with_a_final_snapshot,
]


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    env = sandbox.base_env(tmp_path_factory.mktemp("home"))
    first = Graft(tmp_path_factory.mktemp("first"), env, "first")
    first.run("validate", *first.input(network()))  # caches the schema for all

    def tell(story, folder):
        aws = sandbox.Aws(folder / "aws")
        try:
            story(Graft(folder, env | aws.env(), "platform"), aws)
        finally:
            aws.stop()

    with ThreadPoolExecutor(len(STORIES)) as pool:
        yield {story: pool.submit(tell, story, tmp_path_factory.mktemp("story")) for story in STORIES}


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story.__name__)
def test_platform(outcomes, story):
    outcomes[story].result()


def test_a_field_that_a_create_did_not_keep_is_not_written_again(graft, aws, ec2):
    """moto drops a cluster's access configuration."""
    vpc = make_vpc(ec2)
    fields = {
        "role_arn": "arn:aws:iam::123456789012:role/eks",
        "vpc_config": {"subnet_ids": [make_subnet(ec2, vpc, 0), make_subnet(ec2, vpc, 1)]},
        "access_config": {"authentication_mode": "API"},
    }
    source = [cloud("k", "aws_eks_cluster", name="k", **fields)]
    assert "it is not written again" in graft.apply(source).err
    assert graft.apply(source).actions == {"k": "none"} and len(aws.writes()) == 1
