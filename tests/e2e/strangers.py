"""AWS types that the catalog does not know. Each function makes one with boto3, as another tool would.

It gives the fields that declare it as it stands, and a function that lists what is live of that type.
"""

import io
import json
import zipfile

from harness import TRUST, make_subnet, make_vpc, tag_list

ACCOUNT = "123456789012"
QUEUE = f"arn:aws:sqs:us-east-1:{ACCOUNT}:jobs"
ROLE = f"arn:aws:iam::{ACCOUNT}:role/app"
READ = json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:Get*", "Resource": "*"}]})
PATTERN = json.dumps({"source": ["shop"]})

STRANGERS = {}


def stranger(make):
    STRANGERS[make.__name__] = make
    return make


def leave_parents(client):
    """What several of them belong to."""
    ec2, iam = client("ec2"), client("iam")
    vpc = make_vpc(ec2)
    iam.create_role(RoleName="app", AssumeRolePolicyDocument=TRUST)
    iam.create_group(GroupName="staff")
    for user in ("ann", "bob"):
        iam.create_user(UserName=user)
        iam.add_user_to_group(GroupName="staff", UserName=user)
    client("s3").create_bucket(Bucket="assets")
    client("logs").create_log_group(logGroupName="app")
    client("events").create_event_bus(Name="shop")
    client("events").put_rule(Name="hourly", ScheduleExpression="rate(1 hour)")
    code = io.BytesIO()
    with zipfile.ZipFile(code, "w") as archive:
        archive.writestr("main.py", "")
    client("lambda").create_function(
        FunctionName="worker", Runtime="python3.12", Role=ROLE, Handler="main.run", Code={"ZipFile": code.getvalue()}
    )
    return {
        "vpc": vpc,
        "subnet": make_subnet(ec2, vpc, 0),
        "queue": client("sqs").create_queue(QueueName="jobs")["QueueUrl"],
        "topic": client("sns").create_topic(Name="alerts")["TopicArn"],
        "api": client("apigatewayv2").create_api(Name="parent", ProtocolType="HTTP")["ApiId"],
        "secret": client("secretsmanager").create_secret(Name="token", SecretString="x")["ARN"],
        "files": client("efs").create_file_system(CreationToken="parent")["FileSystemId"],
    }


@stranger
def aws_apigatewayv2_api(client, _):
    api = client("apigatewayv2")
    api.create_api(Name="orders", ProtocolType="HTTP", Description="theirs")
    return {"name": "orders", "protocol_type": "HTTP"}, lambda: api.get_apis()["Items"]


@stranger
def aws_apigatewayv2_authorizer(client, made):
    api = client("apigatewayv2")
    jwt = {"Audience": ["a"], "Issuer": "https://issuer.example"}
    authorizer = api.create_authorizer(
        ApiId=made["api"], Name="jwt", AuthorizerType="JWT", IdentitySource=["$request.header.A"], JwtConfiguration=jwt
    )
    fields = {"api_id": made["api"], "name": "jwt", "authorizer_type": "JWT"}
    return fields, lambda: [api.get_authorizer(ApiId=made["api"], AuthorizerId=authorizer["AuthorizerId"])["Name"]]


@stranger
def aws_apigatewayv2_route(client, made):
    api = client("apigatewayv2")
    api.create_route(ApiId=made["api"], RouteKey="GET /", OperationName="theirs")
    return {"api_id": made["api"], "route_key": "GET /"}, lambda: api.get_routes(ApiId=made["api"])["Items"]


@stranger
def aws_apigatewayv2_stage(client, made):
    api = client("apigatewayv2")
    api.create_stage(ApiId=made["api"], StageName="live", Description="theirs")
    return {"api_id": made["api"], "name": "live"}, lambda: api.get_stages(ApiId=made["api"])["Items"]


@stranger
def aws_appautoscaling_target(client, _):
    scaling = client("application-autoscaling")
    key = {
        "service_namespace": "dynamodb",
        "resource_id": "table/t",
        "scalable_dimension": "dynamodb:table:ReadCapacityUnits",
    }
    scaling.register_scalable_target(
        ServiceNamespace="dynamodb",
        ResourceId="table/t",
        ScalableDimension=key["scalable_dimension"],
        MinCapacity=1,
        MaxCapacity=5,
    )

    def live():
        return scaling.describe_scalable_targets(ServiceNamespace="dynamodb")["ScalableTargets"]

    return key | {"min_capacity": 1, "max_capacity": 5}, live


@stranger
def aws_athena_workgroup(client, _):
    athena = client("athena")
    athena.create_work_group(Name="reports", Configuration={}, Description="theirs", Tags=tag_list({"owner": "theirs"}))
    return {"name": "reports"}, lambda: [
        (each["Name"], each["Description"]) for each in athena.list_work_groups()["WorkGroups"]
    ]


@stranger
def aws_backup_vault(client, _):
    backup = client("backup")
    backup.create_backup_vault(BackupVaultName="nightly")
    return {"name": "nightly"}, lambda: backup.list_backup_vaults()["BackupVaultList"]


@stranger
def aws_cloudwatch_dashboard(client, _):
    watch, body = client("cloudwatch"), '{"widgets":[]}'
    watch.put_dashboard(DashboardName="main", DashboardBody=body)
    return {"dashboard_name": "main", "dashboard_body": body}, lambda: watch.list_dashboards()["DashboardEntries"]


@stranger
def aws_cloudwatch_event_bus(client, _):
    events = client("events")
    events.create_event_bus(Name="orders", Description="theirs")
    return {"name": "orders"}, lambda: events.list_event_buses()["EventBuses"]


@stranger
def aws_cloudwatch_event_rule(client, _):
    events = client("events")
    events.put_rule(Name="paid", EventBusName="shop", EventPattern=PATTERN, State="DISABLED", Description="theirs")
    fields = {"name": "paid", "event_bus_name": "shop", "event_pattern": PATTERN}
    return fields, lambda: events.list_rules(EventBusName="shop")["Rules"]


@stranger
def aws_cloudwatch_event_target(client, _):
    events = client("events")
    events.put_targets(Rule="hourly", Targets=[{"Id": "queue", "Arn": QUEUE, "Input": '"theirs"'}])
    fields = {"rule": "hourly", "target_id": "queue", "arn": QUEUE}
    return fields, lambda: events.list_targets_by_rule(Rule="hourly")["Targets"]


@stranger
def aws_cloudwatch_log_metric_filter(client, _):
    logs = client("logs")
    metric = {"metricName": "n", "metricNamespace": "app", "metricValue": "1"}
    logs.put_metric_filter(logGroupName="app", filterName="errors", filterPattern="E", metricTransformations=[metric])
    fields = {"log_group_name": "app", "name": "errors", "pattern": "E"}
    fields["metric_transformation"] = {"name": "n", "namespace": "app", "value": "1"}
    return fields, lambda: logs.describe_metric_filters(logGroupName="app")["metricFilters"]


@stranger
def aws_cloudwatch_log_resource_policy(client, _):
    logs = client("logs")
    logs.put_resource_policy(policyName="delivery", policyDocument=READ)
    return {"policy_name": "delivery", "policy_document": READ}, lambda: logs.describe_resource_policies()[
        "resourcePolicies"
    ]


@stranger
def aws_cloudwatch_log_stream(client, _):
    logs = client("logs")
    logs.create_log_stream(logGroupName="app", logStreamName="web")
    return {"log_group_name": "app", "name": "web"}, lambda: logs.describe_log_streams(logGroupName="app")["logStreams"]


@stranger
def aws_cognito_user_pool(client, _):
    cognito = client("cognito-idp")
    cognito.create_user_pool(PoolName="customers")
    return {"name": "customers"}, lambda: cognito.list_user_pools(MaxResults=60)["UserPools"]


@stranger
def aws_customer_gateway(client, _):
    ec2 = client("ec2")
    ec2.create_customer_gateway(Type="ipsec.1", PublicIp="203.0.113.7", BgpAsn=65000)
    fields = {"type": "ipsec.1", "ip_address": "203.0.113.7", "bgp_asn": "65000"}
    return fields, lambda: ec2.describe_customer_gateways()["CustomerGateways"]


@stranger
def aws_default_vpc(client, _):
    ec2 = client("ec2")

    def live():
        return [vpc for vpc in ec2.describe_vpcs()["Vpcs"] if vpc["IsDefault"]]

    ec2.create_tags(Resources=[live()[0]["VpcId"]], Tags=tag_list({"owner": "theirs"}))
    return {}, live


@stranger
def aws_ec2_tag(client, made):
    ec2 = client("ec2")
    ec2.create_tags(Resources=[made["subnet"]], Tags=tag_list({"tier": "web"}))

    def live():
        return ec2.describe_subnets(SubnetIds=[made["subnet"]])["Subnets"][0].get("Tags", [])

    return {"resource_id": made["subnet"], "key": "tier", "value": "web"}, live


@stranger
def aws_ecs_cluster(client, _):
    ecs = client("ecs")
    ecs.create_cluster(clusterName="main", tags=[{"key": "owner", "value": "theirs"}])
    return {"name": "main"}, lambda: ecs.describe_clusters(clusters=ecs.list_clusters()["clusterArns"])["clusters"]


@stranger
def aws_efs_file_system(client, _):
    efs = client("efs")
    efs.create_file_system(CreationToken="theirs", Tags=tag_list({"Name": "shared"}))
    return {"tags": {"Name": "shared"}}, lambda: [
        each["FileSystemId"] for each in efs.describe_file_systems()["FileSystems"]
    ]


@stranger
def aws_efs_mount_target(client, made):
    efs = client("efs")
    efs.create_mount_target(FileSystemId=made["files"], SubnetId=made["subnet"])
    fields = {"file_system_id": made["files"], "subnet_id": made["subnet"]}
    return fields, lambda: efs.describe_mount_targets(FileSystemId=made["files"])["MountTargets"]


@stranger
def aws_elasticache_subnet_group(client, made):
    cache = client("elasticache")
    cache.create_cache_subnet_group(
        CacheSubnetGroupName="cache", CacheSubnetGroupDescription="theirs", SubnetIds=[made["subnet"]]
    )
    return {"name": "cache", "subnet_ids": [made["subnet"]]}, lambda: cache.describe_cache_subnet_groups()[
        "CacheSubnetGroups"
    ]


@stranger
def aws_glue_catalog_database(client, _):
    glue = client("glue")
    glue.create_database(DatabaseInput={"Name": "sales", "Description": "theirs"})
    return {"name": "sales"}, lambda: glue.get_databases()["DatabaseList"]


@stranger
def aws_iam_account_alias(client, _):
    iam = client("iam")
    iam.create_account_alias(AccountAlias="shop")
    return {"account_alias": "shop"}, lambda: iam.list_account_aliases()["AccountAliases"]


@stranger
def aws_iam_group_membership(client, _):
    def live():
        return [user["UserName"] for user in client("iam").get_group(GroupName="staff")["Users"]]

    return {"name": "team", "group": "staff", "users": ["ann"]}, live


@stranger
def aws_iam_group_policy(client, _):
    iam = client("iam")
    iam.put_group_policy(GroupName="staff", PolicyName="storage", PolicyDocument=READ)
    return {"group": "staff", "name": "storage", "policy": READ}, lambda: iam.list_group_policies(GroupName="staff")[
        "PolicyNames"
    ]


@stranger
def aws_iam_policy_attachment(client, _):
    iam = client("iam")
    arn = iam.create_policy(PolicyName="read", PolicyDocument=READ)["Policy"]["Arn"]
    for user in ("ann", "bob"):
        iam.attach_user_policy(UserName=user, PolicyArn=arn)
    return {"name": "readers", "policy_arn": arn, "users": ["ann"]}, lambda: iam.list_entities_for_policy(
        PolicyArn=arn
    )["PolicyUsers"]


@stranger
def aws_iam_role_policies_exclusive(client, _):
    iam = client("iam")
    iam.put_role_policy(RoleName="app", PolicyName="read", PolicyDocument=READ)
    return {"role_name": "app", "policy_names": ["read"]}, lambda: iam.list_role_policies(RoleName="app")["PolicyNames"]


@stranger
def aws_iam_user_group_membership(client, _):
    return {"user": "bob", "groups": ["staff"]}, lambda: client("iam").list_groups_for_user(UserName="bob")["Groups"]


@stranger
def aws_kinesis_stream(client, _):
    kinesis = client("kinesis")
    kinesis.create_stream(StreamName="clicks", ShardCount=1)
    return {"name": "clicks", "shard_count": 1}, lambda: kinesis.list_streams()["StreamNames"]


@stranger
def aws_lambda_alias(client, _):
    functions = client("lambda")
    functions.create_alias(FunctionName="worker", Name="live", FunctionVersion="$LATEST", Description="theirs")
    fields = {"function_name": "worker", "name": "live", "function_version": "$LATEST"}
    return fields, lambda: functions.list_aliases(FunctionName="worker")["Aliases"]


@stranger
def aws_lambda_event_source_mapping(client, _):
    functions = client("lambda")
    functions.create_event_source_mapping(FunctionName="worker", EventSourceArn=QUEUE, BatchSize=3)

    def live():
        return [
            (each["UUID"], each["BatchSize"]) for each in functions.list_event_source_mappings()["EventSourceMappings"]
        ]

    return {"function_name": "worker", "event_source_arn": QUEUE}, live


@stranger
def aws_lambda_permission(client, _):
    functions = client("lambda")
    functions.add_permission(
        FunctionName="worker", StatementId="sns", Action="lambda:InvokeFunction", Principal="sns.amazonaws.com"
    )
    fields = {
        "function_name": "worker",
        "statement_id": "sns",
        "action": "lambda:InvokeFunction",
        "principal": "sns.amazonaws.com",
    }
    return fields, lambda: json.loads(functions.get_policy(FunctionName="worker")["Policy"])["Statement"]


@stranger
def aws_redshift_subnet_group(client, made):
    redshift = client("redshift")
    redshift.create_cluster_subnet_group(ClusterSubnetGroupName="dw", Description="theirs", SubnetIds=[made["subnet"]])
    return {"name": "dw", "subnet_ids": [made["subnet"]]}, lambda: redshift.describe_cluster_subnet_groups()[
        "ClusterSubnetGroups"
    ]


@stranger
def aws_s3_object(client, _):
    s3 = client("s3")
    s3.put_object(Bucket="assets", Key="index.html", Body=b"hello", ContentType="text/html")
    return {"bucket": "assets", "key": "index.html"}, lambda: s3.list_objects_v2(Bucket="assets").get("Contents", [])


@stranger
def aws_scheduler_schedule_group(client, _):
    scheduler = client("scheduler")
    scheduler.create_schedule_group(Name="nightly")
    return {"name": "nightly"}, lambda: scheduler.list_schedule_groups()["ScheduleGroups"]


@stranger
def aws_secretsmanager_secret_policy(client, made):
    secrets = client("secretsmanager")
    secrets.put_resource_policy(SecretId=made["secret"], ResourcePolicy=READ)

    def live():
        return [secrets.get_resource_policy(SecretId=made["secret"]).get("ResourcePolicy")]

    return {"secret_arn": made["secret"], "policy": READ}, live


@stranger
def aws_ses_email_identity(client, _):
    ses = client("ses")
    ses.verify_email_identity(EmailAddress="shop@example.com")
    return {"email": "shop@example.com"}, lambda: ses.list_identities()["Identities"]


@stranger
def aws_sfn_state_machine(client, _):
    steps = client("stepfunctions")
    definition = json.dumps({"StartAt": "a", "States": {"a": {"Type": "Succeed"}}})
    steps.create_state_machine(name="checkout", definition=definition, roleArn=ROLE)
    return {"name": "checkout", "definition": definition, "role_arn": ROLE}, lambda: steps.list_state_machines()[
        "stateMachines"
    ]


@stranger
def aws_sns_topic_subscription(client, made):
    sns = client("sns")
    sns.subscribe(TopicArn=made["topic"], Protocol="sqs", Endpoint=QUEUE)
    fields = {"topic_arn": made["topic"], "protocol": "sqs", "endpoint": QUEUE}
    return fields, lambda: sns.list_subscriptions_by_topic(TopicArn=made["topic"])["Subscriptions"]


@stranger
def aws_ssm_document(client, _):
    ssm = client("ssm")
    content = json.dumps({"schemaVersion": "2.2", "description": "theirs", "mainSteps": []})
    ssm.create_document(Name="patch", Content=content, DocumentType="Command", DocumentFormat="JSON")
    return {"name": "patch", "content": content, "document_type": "Command"}, lambda: ssm.list_documents()[
        "DocumentIdentifiers"
    ]


@stranger
def aws_vpn_gateway(client, _):
    ec2 = client("ec2")
    gateway = ec2.create_vpn_gateway(Type="ipsec.1")["VpnGateway"]["VpnGatewayId"]
    ec2.create_tags(Resources=[gateway], Tags=tag_list({"Name": "office"}))
    return {"tags": {"Name": "office"}}, lambda: ec2.describe_vpn_gateways()["VpnGateways"]
