"""Types outside the catalog: what `graft types` says of them, a stack's own entries, and what is not read back."""

import base64
import json

import pytest
import yaml
from harness import cloud, config_map, make_vpc, sent

READ = json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:Get*", "Resource": "*"}]})


def test_each_type_is_listed_with_its_ways_and_whether_they_were_tried(graft):
    rows = {row["type"]: row for row in graft.run("types", "--provider", "aws", "-o", "json").json}
    assert rows["aws_vpc"]["found_by"] == ["catalog"]
    assert "data_source" in rows["aws_cognito_user_pool_client"]["found_by"]
    assert (rows["aws_glue_crawler"]["basis"], rows["aws_amplify_branch"]["basis"]) == ("tried", "derived")
    assert rows["aws_api_gateway_request_validator"]["found_by"] == ["api_list"]
    assert rows["aws_kms_ciphertext"]["found_by"] == []
    assert rows["aws_docdb_cluster"]["holds_data"] and not rows["aws_glue_crawler"]["holds_data"]
    assert sum(1 for row in rows.values() if set(row["found_by"]) - {"name_tag"}) >= 1000
    assert "aws_vpc " in graft.run("types", "--provider", "aws").out
    assert "nope" in graft.run("types", "--provider", "nope", code=1).err


def test_validate_says_what_cannot_be_looked_for_and_what_to_add(graft):
    source = [
        cloud("range", "aws_ec2_subnet_cidr_reservation", subnet_id="a", cidr_block="10.0.0.0/28"),
        cloud("service", "aws_iam_service_linked_role", description="a") | {"lifecycle": {"adopt": False}},
        cloud("version", "aws_secretsmanager_secret_version", secret_string="a"),
    ]
    faults = graft.run("validate", *graft.input(source), "-o", "json", code=1).json["errors"]
    assert [each["message"].split()[0] for each in faults] == [source[0]["type"], source[2]["type"]]
    assert "find.id" in faults[0]["hint"] and "declare secret_id" in faults[1]["hint"]


@pytest.mark.parametrize(
    ("entry", "says", "line"),
    [
        ("aws_iam_group_polcy:\n  holds_data: true", "aws_iam_group_policy", 1),
        ("aws_iam_group_policy:\n  hold_data: true", "holds_data", 2),
        ("aws_iam_group_policy:\n  holds_data: always", "true or false", 2),
        ("aws_iam_group_policy:\n  id: {name}", "in quotes", 2),
        ('aws_iam_group_policy:\n  id: "{grup}:{name}"', 'did you mean "group"', 2),
        ("aws_iam_group_policy:\n  keys:\n    - [group, name]", "does not give its import id", 3),
        ("aws_iam_group_policy:\n  keys:\n    - {fields: [name], search: {data: aws_nope}}", "aws_nope", 3),
        ("aws_iam_group_policy: 3", "not a map", 1),
        ("- aws_vpc", "maps types", 1),
    ],
)
def test_a_faulty_entry_is_an_error_with_its_place(graft, entry, says, line):
    graft.write("own.yaml", entry)
    source = graft.input([cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16")])
    errors = graft.run("validate", *source, "--catalog", "own.yaml", code=1).err
    assert f"own.yaml:{line}:" in errors and says in errors


def test_an_own_entry_finds_keeps_and_serves_a_saved_plan_and_teardown(graft, aws, ec2):
    vpc = make_vpc(ec2)
    theirs = ec2.create_vpn_gateway(Type="ipsec.1", AmazonSideAsn=64600)["VpnGateway"]["VpnGatewayId"]
    by_number = {"data": "aws_vpn_gateway", "with": {"amazon_side_asn": "{amazon_side_asn}"}, "take": "{item.id}"}
    entries = {"aws_vpn_gateway": {"keys": [{"fields": ["amazon_side_asn"], "search": by_number}]}}
    entries["aws_iam_group"] = {"holds_data": True}
    graft.write("own.yaml", "\ufeff" + yaml.safe_dump(entries).replace("\n", "\r\n"))
    source = graft.stack(
        cloud("gateway", "aws_vpn_gateway", amazon_side_asn="64600"),
        cloud("kept", "aws_iam_group", name="kept"),
        cloud("subnet", "aws_subnet", vpc_id=vpc, cidr_block="10.0.0.0/24"),
        cloud("logs", "aws_cloudwatch_log_group", name="scratch"),
        catalog={"aws_cloudwatch_log_group": {"holds_data": False}, "aws_iam_group": {"holds_data": False}},
    )
    assert theirs in graft.plan(source, "--catalog", "own.yaml", "--out", "saved").rows["gateway"]["object"]
    graft.run("apply", "--plan", "saved", "--yes")
    assert graft.destroy().actions == {"gateway": "release", "kept": "abandon", "subnet": "delete", "logs": "delete"}


def test_content_is_compared_by_its_hash(graft, aws):
    s3 = aws.client("s3")
    s3.create_bucket(Bucket="assets")
    graft.write("page.html", "hello")
    forms = {"content": "hello", "content_base64": base64.b64encode(b"hello").decode(), "source": "page.html"}
    for key in forms:
        s3.put_object(Bucket="assets", Key=key, Body=b"hello")
    source = [cloud(key, "aws_s3_object", bucket="assets", key=key, **{key: value}) for key, value in forms.items()]
    assert (set(graft.apply(source).actions.values()), aws.writes()) == ({"adopt"}, [])

    s3.put_object(Bucket="assets", Key="content", Body=b"defaced")
    graft.write("page.html", "hello again")
    assert graft.apply(source).actions == {"content": "update", "content_base64": "none", "source": "update"}
    bodies = [s3.get_object(Bucket="assets", Key=key)["Body"].read() for key in forms]
    assert bodies == [b"hello", b"hello", b"hello again"]
    assert set(graft.plan(source).actions.values()) == {"none"}


def test_a_revision_is_adopted_only_if_it_is_as_declared(graft, aws):
    containers = [{"name": "app", "image": "app:1", "memory": 128}]
    for family in ("same", "other"):
        aws.client("ecs").register_task_definition(family=family, containerDefinitions=containers)
    text = json.dumps(containers)
    source = [
        cloud("same", "aws_ecs_task_definition", family="same", container_definitions=text),
        cloud("other", "aws_ecs_task_definition", family="other", container_definitions=text.replace(":1", ":2")),
    ]
    assert graft.apply(source).actions == {"same": "adopt", "other": "create"}
    assert graft.destroy().actions == {"same": "release", "other": "delete"}


def test_an_apis_root_is_not_taken_for_a_missing_resource(graft, aws):
    api = aws.client("apigateway").create_rest_api(name="shop")
    fields = {"rest_api_id": api["id"], "parent_id": api["rootResourceId"], "path_part": "orders"}
    source = [cloud("orders", "aws_api_gateway_resource", **fields)]
    assert graft.apply(source).actions == {"orders": "create"}
    assert graft.plan(source, "--ledger", "lost").actions == {"orders": "adopt"}


def test_a_missing_service_is_not_waited_for(graft, aws):
    aws.client("ecs").create_cluster(clusterName="main")
    plan = graft.plan([cloud("web", "aws_ecs_service", name="web", cluster="main", task_definition="web:1")])
    assert plan.actions == {"web": "create"} and len(sent(aws, "DescribeServices")) == 1


def test_nameless_siblings_are_told_apart_by_their_values(graft, aws):
    api = cloud("api", "aws_apigatewayv2_api", name="shop", protocol_type="HTTP")
    fields = {"api_id": "${api.id}", "integration_type": "HTTP_PROXY", "integration_method": "GET"}
    first, second = (
        cloud(id, "aws_apigatewayv2_integration", integration_uri=f"https://{id}.example", **fields) for id in "ab"
    )
    assert graft.apply([api, first]).actions == {"api": "create", "a": "create"}
    made = graft.apply([api, first, second])
    assert made.actions == {"api": "none", "a": "none", "b": "create"}
    found = graft.plan([api, first, second], "--ledger", "lost").rows
    assert [found[id]["object"].split("/")[-1] for id in "ab"] == [made.rows[id]["object"].split()[-1] for id in "ab"]


def test_a_manifest_is_adopted_changed_and_kept_to_its_cluster(graft, cluster, ns):
    cluster.request("POST", f"/api/v1/namespaces/{ns}/configmaps", config_map("old", ns, k="v"))
    kubeconfig = yaml.safe_load(cluster.kubeconfig.read_text())
    graft.env["KUBE_CONFIG_PATH"] = str(graft.write("provider.kubeconfig", yaml.safe_dump(kubeconfig)))

    def source(value):
        wanted = {"old": "v", "new": value}
        return [cloud(name, "kubernetes_manifest", manifest=config_map(name, ns, k=k)) for name, k in wanted.items()]

    rows = graft.apply(source("1")).rows
    assert (rows["old"]["action"], rows["old"]["changes"], rows["new"]["action"]) == ("adopt", [], "create")
    assert graft.apply(source("2")).actions == {"old": "none", "new": "update"}
    assert cluster.get("configmap", "new", ns)["data"] == {"k": "2"}

    elsewhere = {"name": "elsewhere", "cluster": {"server": "https://127.0.0.1:1"}}
    context = {"name": "elsewhere", "context": kubeconfig["contexts"][0]["context"] | {"cluster": "elsewhere"}}
    moved = kubeconfig | {"clusters": [elsewhere], "contexts": [context], "current-context": "elsewhere"}
    graft.write("provider.kubeconfig", yaml.safe_dump(moved))
    refused = graft.destroy(code=1).text
    assert "127.0.0.1:1" in refused and str(cluster.port) in refused

    graft.write("provider.kubeconfig", yaml.safe_dump(kubeconfig))
    assert graft.destroy().actions == {"old": "release", "new": "delete"}
    assert cluster.get("configmap", "old", ns) and not cluster.get("configmap", "new", ns)


def test_generate_declares_what_only_an_id_finds(graft, aws, ec2):
    address = ec2.allocate_address(Domain="vpc")["AllocationId"]
    topic = aws.client("sns").create_topic(Name="alerts")["TopicArn"]
    feed = {"topic_arn": topic, "protocol": "sqs", "endpoint": "arn:aws:sqs:us-east-1:123456789012:jobs"}
    arn = aws.client("sns").subscribe(TopicArn=topic, Protocol="sqs", Endpoint=feed["endpoint"])["SubscriptionArn"]
    pool = aws.client("cognito-idp").create_user_pool(PoolName="customers")["UserPool"]["Id"]
    client = aws.client("cognito-idp").create_user_pool_client(UserPoolId=pool, ClientName="web")["UserPoolClient"]
    recorded = {
        "aws_eip": {"id": address, "allocation_id": address, "domain": "vpc"},
        "aws_sns_topic_subscription": {"id": arn, "arn": arn, **feed},
        "aws_cognito_user_pool_client": {"id": client["ClientId"], "user_pool_id": pool, "name": "web"},
    }
    resources = [
        {"mode": "managed", "type": type, "name": "main", "instances": [{"attributes": attributes}]}
        for type, attributes in recorded.items()
    ]
    graft.write("old.tfstate", json.dumps({"version": 4, "resources": resources}))
    generated = graft.run("generate", "--stack", graft.name, "--from-state", "old.tfstate")
    assert "left out" not in generated.err.replace("secret and left out", "")
    assert (list(graft.apply(generated.out).actions.values()), aws.writes()) == (["adopt"] * 3, [])
