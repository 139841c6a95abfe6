"""Only what is declared changes: tags, rules, policies and fields, for AWS and for other providers."""

import gzip
import json

from harness import TRUST, cloud, config_map, kube, make_vpc, tags, vpcs

POLICY = json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:Get*", "Resource": "*"}]})


def permission(protocol, port, *cidrs, **more):
    ranges = [{"CidrIp": cidr, **more} for cidr in cidrs]
    return {"IpProtocol": protocol, "FromPort": port, "ToPort": port, "IpRanges": ranges}


def rule(protocol, port, *cidrs):
    return {"protocol": protocol, "from_port": port, "to_port": port, "cidr_blocks": list(cidrs)}


def make_group(ec2, *permissions):
    vpc = make_vpc(ec2)
    group = ec2.create_security_group(GroupName="web", Description="theirs", VpcId=vpc)["GroupId"]
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=list(permissions))
    return vpc, group


def ingress_of(ec2, group):
    rules = ec2.describe_security_group_rules(Filters=[{"Name": "group-id", "Values": [group]}])["SecurityGroupRules"]
    peers = [(rule, rule.get("CidrIpv4") or rule["ReferencedGroupInfo"]["GroupId"]) for rule in rules]
    return sorted((rule["FromPort"], peer) for rule, peer in peers if not rule["IsEgress"])


def test_tags_are_merged_and_released_and_undeclared_fields_stay(graft, aws, ec2):
    vpc = make_vpc(ec2, Name="prod", old="theirs", empty="")
    ec2.modify_vpc_attribute(VpcId=vpc, EnableDnsHostnames={"Value": True})

    def source(lifecycle=None, **more):
        fields = {"enable_dns_support": False, "tags": {"Name": "prod", **more}}
        return [{**cloud("vpc", "aws_vpc", **fields), "lifecycle": lifecycle or {"initial": ["enable_dns_support"]}}]

    graft.apply(source(old="ours", **{"a.b/c": 1}))
    assert tags(vpcs(ec2)[0]) == {"Name": "prod", "old": "ours", "empty": "", "a.b/c": "1"}
    assert aws.writes() == ["CreateTags"]
    graft.apply(source({"tags": "exclusive"}))
    assert tags(vpcs(ec2)[0]) == {"Name": "prod"}
    assert sorted(aws.writes()[1:]) == ["DeleteTags", "ModifyVpcAttribute"]
    graft.destroy()
    assert tags(vpcs(ec2)[0]) == {"Name": "prod", "old": "theirs", "empty": ""}
    assert ec2.describe_vpc_attribute(VpcId=vpc, Attribute="enableDnsHostnames")["EnableDnsHostnames"]["Value"]


def test_inline_rules_compare_by_meaning_and_are_owned_one_by_one(graft, aws, ec2):
    vpc, group = make_group(ec2, permission("tcp", 22, "10.1.0.0/16", "10.2.0.0/16", Description="ssh"))
    theirs = [(22, "10.1.0.0/16"), (22, "10.2.0.0/16")]

    def apply(*ingress):
        egress = [rule("all", -1, "0.0.0.0/0")]
        return graft.apply([cloud("sg", "aws_security_group", name="web", vpc_id=vpc, ingress=ingress, egress=egress)])

    apply(rule("6", 22, "10.1.2.3/16"), rule("TCP", 22, "10.2.0.0/16"))
    assert aws.writes() == []
    apply(rule("tcp", 22, "10.1.0.0/16", "10.3.0.0/16"), {**rule("udp", 53), "self": True})
    assert ingress_of(ec2, group) == [*theirs, (22, "10.3.0.0/16"), (53, group)]
    assert aws.writes() == ["AuthorizeSecurityGroupIngress"]
    apply(rule("tcp", 22, "10.3.0.0/16"))
    assert ingress_of(ec2, group) == [*theirs, (22, "10.3.0.0/16")]
    graft.destroy()
    assert ingress_of(ec2, group) == theirs


def test_a_rule_may_name_a_group_that_is_yet_to_be_made(graft, ec2):
    vpc, group = make_group(ec2, permission("tcp", 22, "10.1.0.0/16"))
    from_peer = {**rule("tcp", 80), "security_groups": ["${peer.id}"]}
    source = [
        cloud("peer", "aws_security_group", name="peer", vpc_id=vpc, egress=[rule("-1", 0, "0.0.0.0/0")]),
        cloud("web", "aws_security_group", name="web", vpc_id=vpc, ingress=[from_peer]),
    ]
    assert graft.apply(source).actions == {"peer": "create", "web": "adopt"}
    assert [port for port, _ in ingress_of(ec2, group)] == [22, 80]
    graft.plan(source, "--detailed-exitcode")


def test_rule_resources_are_told_apart_by_direction_ports_and_peer(graft, aws, ec2):
    _, group = make_group(ec2, permission("tcp", 22, "10.1.0.0/16"))

    def standalone(id, direction, protocol, cidr, **ports):
        type = f"aws_vpc_security_group_{direction}_rule"
        return cloud(id, type, security_group_id=group, ip_protocol=protocol, cidr_ipv4=cidr, **ports)

    source = [
        standalone("ssh", "ingress", "6", "10.1.0.0/16", from_port=22, to_port=22),
        standalone("other_peer", "ingress", "tcp", "10.2.0.0/16", from_port=22, to_port=22),
        standalone("out", "egress", "-1", "0.0.0.0/0"),
        standalone("in", "ingress", "-1", "0.0.0.0/0"),
    ]
    assert graft.apply(source).actions == {"ssh": "adopt", "other_peer": "create", "out": "adopt", "in": "create"}
    graft.plan(source, "--detailed-exitcode")
    graft.destroy()
    assert ingress_of(ec2, group) == [(22, "10.1.0.0/16")]


def test_a_roles_policies_are_owned_one_by_one(graft, aws):
    iam = aws.client("iam")
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST, MaxSessionDuration=7200)
    theirs, ours = (iam.create_policy(PolicyName=name, PolicyDocument=POLICY)["Policy"]["Arn"] for name in "ab")
    iam.attach_role_policy(RoleName="app", PolicyArn=theirs)

    def policies():
        attached = iam.list_attached_role_policies(RoleName="app")["AttachedPolicies"]
        return sorted(policy["PolicyArn"] for policy in attached), iam.list_role_policies(RoleName="app")["PolicyNames"]

    fields = {"managed_policy_arns": [ours], "inline_policy": {"name": "read", "policy": POLICY}}
    source = [cloud("role", "aws_iam_role", name="app", assume_role_policy=TRUST.replace(" ", "\n"), **fields)]
    graft.apply(source)
    assert policies() == ([theirs, ours], ["read"])
    assert sorted(aws.writes()) == ["AttachRolePolicy", "PutRolePolicy"]
    graft.plan(source, "--detailed-exitcode")
    graft.destroy()
    assert policies() == ([theirs], [])


def test_a_difference_that_survives_a_write_is_reported_and_not_written_again(graft, aws):
    aws.client("logs").create_log_group(logGroupName="app")
    aws.before = lambda call: (200, b"{}") if call.action == "PutRetentionPolicy" else None

    def source(days):
        return [cloud("logs", "aws_cloudwatch_log_group", name="app", retention_in_days=days)]

    assert "still reads" in graft.apply(source(7)).err
    assert "still reads" in graft.run("apply", *graft.input(source(7)), "--yes").text
    assert aws.writes() == ["PutRetentionPolicy"]
    assert graft.plan(source(14)).actions == {"logs": "update"}


def test_generated_values_last_and_secrets_go_only_where_they_may(graft, cluster, ns):
    def source(keeper, *more):
        password = cloud("password", "random_password", length=20, keepers={"round": keeper})
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": ns}}
        return [
            {**password, "lifecycle": {"replace": "whenNeeded"}},
            cloud("second", "random_password", length=20),
            kube("secret", {**secret, "stringData": {"a": "${password.result}", "b": "${second.result}"}}),
            *more,
        ]

    graft.apply(source(1))
    first = cluster.get("secret", "s", ns)["data"]
    assert set(graft.apply(source(1)).actions.values()) == {"none"}
    assert graft.apply(source(2)).actions == {"password": "replace", "second": "none", "secret": "update"}
    second = cluster.get("secret", "s", ns)["data"]
    assert first["a"] != second["a"] and first["b"] == second["b"]

    leak = cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": "${password.result}"})
    assert "would hold a secret" in graft.plan(source(2, leak), code=1).text
    assert graft.destroy().actions["password"] == "delete"


def test_a_type_that_cannot_be_looked_for_lives_by_its_record(graft, aws):
    iam = aws.client("iam")
    iam.create_user(UserName="app")

    def source(status):
        return [{**cloud("key", "aws_iam_access_key", user="app", status=status), "lifecycle": {"adopt": False}}]

    assert "ledger" in graft.apply(source("Active")).err
    assert graft.apply(source("Inactive")).actions == {"key": "update"}
    assert [key["Status"] for key in iam.list_access_keys(UserName="app")["AccessKeyMetadata"]] == ["Inactive"]
    graft.destroy()
    assert iam.list_access_keys(UserName="app")["AccessKeyMetadata"] == []


def test_a_write_only_value_is_sent_when_it_changes(graft, aws):
    def apply(value):
        fields = {"name": "token", "type": "SecureString", "value_wo": value, "value_wo_version": 1}
        result = graft.apply([cloud("p", "aws_ssm_parameter", **fields)])
        assert value not in result.text
        return aws.client("ssm").get_parameter(Name="token", WithDecryption=True)["Parameter"]["Value"]

    assert [apply(value) for value in ("first-value", "first-value", "second-value")][1:] == [
        "first-value",
        "second-value",
    ]
    assert aws.writes() == ["PutParameter"] * 2


def test_protocol_6_through_the_kubernetes_provider(graft, cluster, ns):
    cluster.request("POST", f"/api/v1/namespaces/{ns}/configmaps", config_map("theirs", ns, kept="1"))
    targets = {"tf": {"provider": "kubernetes", "config": {"config_path": str(cluster.kubeconfig)}}}

    def resource(name, **more):
        fields = {"metadata": {"name": name, "namespace": ns}, "data": {"added": 1.5}}
        return {**cloud(name, "kubernetes_config_map_v1", **fields), "target": "tf", **more}

    theirs, ours = resource("theirs", find={"id": f"{ns}/theirs"}), resource("ours", lifecycle={"adopt": False})
    source = graft.stack(theirs, ours, targets=targets)
    assert graft.apply(source).actions == {"theirs": "adopt", "ours": "create"}
    assert cluster.get("cm", "theirs", ns)["data"] == {"kept": "1", "added": "1.5"}
    graft.plan(source, "--detailed-exitcode")
    assert graft.destroy().actions == {"theirs": "release", "ours": "delete"}
    assert not cluster.get("cm", "ours", ns)


def test_a_state_of_an_older_schema_is_upgraded(graft):
    source = graft.stack(cloud("s", "random_string", length=8, numeric=True), outputs={"s": "${s.result}"})
    value = graft.apply(source).json["outputs"]
    head = graft.folder / ".graft" / graft.name / "head"
    mark, _, packed = head.read_bytes().partition(b"\n")
    # Before version 2 of the schema, `numeric` was `number`.
    text = gzip.decompress(packed)
    old = text.replace(b'"schemaVersion":2', b'"schemaVersion":1').replace(b'"numeric":true,', b"")
    assert len(old) < len(text) and b'"schemaVersion":1' in old
    head.write_bytes(mark + b"\n" + gzip.compress(old))
    result = graft.apply(source)
    assert (result.actions, result.json["outputs"]) == ({"s": "none"}, value)
