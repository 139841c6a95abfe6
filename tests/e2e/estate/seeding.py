"""Makes the estate as another tool would: with tags and members of its own, and beside look-alikes.

Each part returns, by resource id, a text that graft's label for the object has to hold.
"""

from harness import TRUST, make_subnet, make_vpc, tag_list

from . import declaration as declared

FOREIGN = {"owner": "other-tool"}
TAGS = tag_list(FOREIGN)


def tagged(kind, **more):
    return {"TagSpecifications": [{"ResourceType": kind, "Tags": tag_list(FOREIGN | more)}]}


def network(ec2):
    vpc, peer = make_vpc(ec2, Name="prod", **FOREIGN), make_vpc(ec2, "10.9.0.0/16", Name="peer", **FOREIGN)
    twin = make_vpc(ec2, Name="staging")
    make_subnet(ec2, twin, 0)
    subnet, second = (make_subnet(ec2, vpc, index, **FOREIGN) for index in (0, 1))
    cidr = ec2.associate_vpc_cidr_block(VpcId=vpc, CidrBlock="10.1.0.0/16")["CidrBlockAssociation"]
    settings = [{"Key": "domain-name", "Values": ["corp.test"]}, {"Key": "domain-name-servers", "Values": ["10.0.0.2"]}]
    options = ec2.create_dhcp_options(DhcpConfigurations=settings)["DhcpOptions"]["DhcpOptionsId"]
    ec2.create_tags(Resources=[options], Tags=tag_list(FOREIGN | {"Name": "prod"}))
    ec2.associate_dhcp_options(DhcpOptionsId=options, VpcId=vpc)
    ec2.create_vpc_peering_connection(VpcId=twin, PeerVpcId=peer)
    peering = ec2.create_vpc_peering_connection(VpcId=vpc, PeerVpcId=peer, **tagged("vpc-peering-connection"))
    peering = peering["VpcPeeringConnection"]["VpcPeeringConnectionId"]
    ec2.accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    return {
        "vpc": vpc,
        "peer": peer,
        "twin": twin,
        "subnet": subnet,
        "second": second,
        "vpc_ipv4_cidr_block_association": cidr["AssociationId"],
        "vpc_dhcp_options": options,
        "vpc_dhcp_options_association": vpc,
        "vpc_peering_connection": peering,
    }


def gateways(ec2, made):
    def attached(vpc, **more):
        id = ec2.create_internet_gateway(**tagged("internet-gateway", **more))["InternetGateway"]["InternetGatewayId"]
        ec2.attach_internet_gateway(InternetGatewayId=id, VpcId=vpc)
        return id

    def nat(**more):
        address = ec2.allocate_address(Domain="vpc", **tagged("elastic-ip", **more))["AllocationId"]
        gateway = ec2.create_nat_gateway(SubnetId=made["subnet"], AllocationId=address, **tagged("natgateway"))
        return {"eip": address, "nat_gateway": gateway["NatGateway"]["NatGatewayId"]}

    attached(made["twin"])
    nat()
    loose = attached(made["peer"], Name="loose")
    egress = ec2.create_egress_only_internet_gateway(VpcId=made["vpc"], **tagged("egress-only-internet-gateway"))
    hub = ec2.create_transit_gateway(**tagged("transit-gateway", Name="hub"))["TransitGateway"]["TransitGatewayId"]
    spoke = ec2.create_transit_gateway_vpc_attachment(
        TransitGatewayId=hub, VpcId=made["vpc"], SubnetIds=[made["subnet"]]
    )
    spoke = spoke["TransitGatewayVpcAttachment"]["TransitGatewayAttachmentId"]
    ec2.create_tags(Resources=[spoke], Tags=TAGS)
    return {
        "internet_gateway": attached(made["vpc"]),
        "loose": loose,
        "internet_gateway_attachment": f"{loose}:{made['peer']}",
        "egress_only_internet_gateway": egress["EgressOnlyInternetGateway"]["EgressOnlyInternetGatewayId"],
        **nat(Name="nat"),
        "ec2_transit_gateway": hub,
        "ec2_transit_gateway_vpc_attachment": spoke,
    }


def in_vpc(made):
    return [{"Name": "vpc-id", "Values": [made["vpc"]]}]


def routes(ec2, made):
    (main,) = (table["RouteTableId"] for table in ec2.describe_route_tables(Filters=in_vpc(made))["RouteTables"])
    ec2.create_tags(Resources=[main], Tags=TAGS)
    ec2.create_route(RouteTableId=main, DestinationCidrBlock="0.0.0.0/0", NatGatewayId=made["nat_gateway"])
    ec2.create_route_table(VpcId=made["twin"], **tagged("route-table", Name="public"))
    table = ec2.create_route_table(VpcId=made["vpc"], **tagged("route-table", Name="public"))["RouteTable"][
        "RouteTableId"
    ]
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", GatewayId=made["internet_gateway"])
    egress = made["egress_only_internet_gateway"]
    ec2.create_route(RouteTableId=table, DestinationIpv6CidrBlock="::/0", EgressOnlyInternetGatewayId=egress)
    for subnet in ("second", "subnet"):
        ec2.associate_route_table(RouteTableId=table, SubnetId=made[subnet])
    s3 = {"VpcId": made["vpc"], "ServiceName": "com.amazonaws.us-east-1.s3"}
    ec2.create_vpc_endpoint(**s3, VpcEndpointType="Interface", SubnetIds=[made["subnet"]])
    endpoint = ec2.create_vpc_endpoint(**s3, VpcEndpointType="Gateway", RouteTableIds=[table], **tagged("vpc-endpoint"))
    endpoint = endpoint["VpcEndpoint"]["VpcEndpointId"]
    return {
        "default_route_table": made["vpc"],
        "route_table": table,
        "route": f"{table}_0.0.0.0/0",
        "route_table_association": f"{made['subnet']}/{table}",
        "vpc_endpoint": endpoint,
        "vpc_endpoint_route_table_association": f"{endpoint}/{table}",
    }


def firewalls(ec2, made):
    def allow(direction, port, *cidrs):
        ranges = [{"CidrIp": cidr} for cidr in cidrs]
        permission = {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "IpRanges": ranges}
        call = getattr(ec2, f"authorize_security_group_{direction}")
        return call(GroupId=group, IpPermissions=[permission])["SecurityGroupRules"][0]["SecurityGroupRuleId"]

    def enter(number, action, cidr, port):
        rule = {"RuleNumber": number, "RuleAction": action, "CidrBlock": cidr, "PortRange": {"From": port, "To": port}}
        ec2.create_network_acl_entry(NetworkAclId=acl, Protocol="6", Egress=False, **rule)

    (default_group,) = ec2.describe_security_groups(Filters=in_vpc(made))["SecurityGroups"]
    (default_acl,) = ec2.describe_network_acls(Filters=in_vpc(made))["NetworkAcls"]
    ec2.create_security_group(GroupName="web", Description="theirs", VpcId=made["twin"])
    group = ec2.create_security_group(GroupName="web", Description="theirs", VpcId=made["vpc"])["GroupId"]
    allow("ingress", 22, "10.1.0.0/16", "10.2.0.0/16", "10.3.0.0/16")
    acl = ec2.create_network_acl(VpcId=made["vpc"], **tagged("network-acl", Name="edge"))["NetworkAcl"]["NetworkAclId"]
    enter(100, "allow", "10.0.0.0/8", 443)
    enter(200, "deny", "0.0.0.0/0", 22)
    offices = [{"Cidr": "192.0.2.0/24", "Description": "theirs"}, {"Cidr": "198.51.100.0/24"}]
    prefixes = ec2.create_managed_prefix_list(
        PrefixListName="offices", AddressFamily="IPv4", MaxEntries=5, Entries=offices, **tagged("prefix-list")
    )
    taggable = {
        "security_group": group,
        "default_security_group": default_group["GroupId"],
        "default_network_acl": default_acl["NetworkAclId"],
        "vpc_security_group_ingress_rule": allow("ingress", 443, "10.0.0.0/8"),
        "vpc_security_group_egress_rule": allow("egress", 443, "10.0.0.0/8"),
    }
    ec2.create_tags(Resources=list(taggable.values()), Tags=TAGS)
    return taggable | {
        "security_group_rule": f"{group}_ingress_tcp_22_22",
        "network_acl": acl,
        "network_acl_rule": f"{acl}:200",
        "ec2_managed_prefix_list": prefixes["PrefixList"]["PrefixListId"],
    }


def ipam(ec2):
    main = ec2.create_ipam(OperatingRegions=[{"RegionName": "us-east-1"}], **tagged("ipam", Name="main"))["Ipam"]
    scope = {"IpamScopeId": main["PrivateDefaultScopeId"], "AddressFamily": "ipv4", "Description": "top"}
    pool = ec2.create_ipam_pool(**scope, **tagged("ipam-pool"))["IpamPool"]["IpamPoolId"]
    ec2.create_ipam_pool(**scope, SourceIpamPoolId=pool)
    ec2.provision_ipam_pool_cidr(IpamPoolId=pool, Cidr="10.0.0.0/8")
    return {"vpc_ipam": main["IpamId"], "vpc_ipam_pool": pool, "vpc_ipam_pool_cidr": f"10.0.0.0/8_{pool}"}


def compute(ec2, made):
    def bastion():
        shape = {"ImageId": declared.AMI, "InstanceType": "t3.micro", "SubnetId": made["subnet"]}
        run = ec2.run_instances(MinCount=1, MaxCount=1, **shape, **tagged("instance", Name="bastion"))
        return run["Instances"][0]["InstanceId"]

    ec2.terminate_instances(InstanceIds=[bastion()])
    template = ec2.create_launch_template(
        LaunchTemplateName="nodes", LaunchTemplateData={"InstanceType": "t3.micro"}, **tagged("launch-template")
    )
    ec2.import_key_pair(KeyName="ops", PublicKeyMaterial=declared.SSH_KEY, **tagged("key-pair"))
    return {
        "instance": bastion(),
        "ebs_volume": ec2.create_volume(AvailabilityZone="us-east-1a", Size=1, **tagged("volume", Name="data"))[
            "VolumeId"
        ],
        "launch_template": template["LaunchTemplate"]["LaunchTemplateId"],
        "key_pair": "ops",
    }


def scaling_group(autoscaling, made):
    autoscaling.create_auto_scaling_group(
        AutoScalingGroupName="nodes",
        MinSize=0,
        MaxSize=1,
        VPCZoneIdentifier=made["subnet"],
        LaunchTemplate={"LaunchTemplateId": made["launch_template"], "Version": "$Latest"},
        Tags=[tag | {"PropagateAtLaunch": False} for tag in tag_list(FOREIGN | {"role": "node"})],
    )
    return {"autoscaling_group": "nodes"}


def log_bucket(s3):
    """What the stack refers to and does not declare."""
    s3.create_bucket(Bucket="logs", ACL="log-delivery-write")


def buckets(s3, queue_arn):
    bucket = {"Bucket": "assets"}
    s3.create_bucket(**bucket)
    s3.put_bucket_tagging(**bucket, Tagging={"TagSet": TAGS})
    s3.put_bucket_versioning(**bucket, VersioningConfiguration={"Status": "Enabled"})
    encryption = {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}, "BucketKeyEnabled": True}
    s3.put_bucket_encryption(**bucket, ServerSideEncryptionConfiguration={"Rules": [encryption]})
    s3.put_public_access_block(
        **bucket, PublicAccessBlockConfiguration={"BlockPublicAcls": True, "IgnorePublicAcls": True}
    )
    s3.put_bucket_ownership_controls(
        **bucket, OwnershipControls={"Rules": [{"ObjectOwnership": "BucketOwnerPreferred"}]}
    )
    s3.put_bucket_policy(**bucket, Policy=declared.OPEN_BUCKET)
    queue = {"QueueArn": queue_arn, "Events": ["s3:ObjectCreated:*"]}
    s3.put_bucket_notification_configuration(**bucket, NotificationConfiguration={"QueueConfigurations": [queue]})
    expiry = {"ID": "old", "Status": "Enabled", "Filter": {"Prefix": "tmp/"}, "Expiration": {"Days": 7}}
    s3.put_bucket_lifecycle_configuration(**bucket, LifecycleConfiguration={"Rules": [expiry]})
    cors = {"AllowedMethods": ["GET"], "AllowedOrigins": ["*"], "MaxAgeSeconds": 60}
    s3.put_bucket_cors(**bucket, CORSConfiguration={"CORSRules": [cors]})
    logging = {"TargetBucket": "logs", "TargetPrefix": "assets/"}
    s3.put_bucket_logging(**bucket, BucketLoggingStatus={"LoggingEnabled": logging})
    s3.put_bucket_accelerate_configuration(**bucket, AccelerateConfiguration={"Status": "Enabled"})
    s3.put_bucket_website(**bucket, WebsiteConfiguration={"IndexDocument": {"Suffix": "index.html"}})
    return {each["id"]: "assets" for each in declared.DECLARED if each["id"].startswith("s3_")}


def repository(ecr):
    name = {"repositoryName": "team/app"}
    ecr.create_repository(**name, imageTagMutability="IMMUTABLE", tags=TAGS)
    ecr.put_lifecycle_policy(**name, lifecyclePolicyText=declared.EXPIRY)
    ecr.set_repository_policy(**name, policyText=declared.OPEN_IMAGES)
    return dict.fromkeys(("ecr_repository", "ecr_lifecycle_policy", "ecr_repository_policy"), "team/app")


def cluster(eks, made, role):
    subnets, name = [made["second"], made["subnet"]], {"clusterName": "control"}
    private = {"subnetIds": subnets, "endpointPrivateAccess": True, "endpointPublicAccess": False}
    eks.create_cluster(name="control", version="1.31", roleArn=role, resourcesVpcConfig=private, tags=FOREIGN)
    eks.create_nodegroup(
        **name,
        nodegroupName="nodes",
        nodeRole=role,
        subnets=subnets,
        scalingConfig={"minSize": 1, "maxSize": 3, "desiredSize": 2},
        taints=[{"key": key, "effect": "NO_SCHEDULE"} for key in ("gpu", "theirs")],
        tags=FOREIGN,
    )
    fargate = {"podExecutionRoleArn": role, "subnets": subnets, "selectors": [{"namespace": "jobs"}]}
    eks.create_fargate_profile(**name, fargateProfileName="jobs", **fargate, tags=FOREIGN)
    eks.create_addon(**name, addonName="coredns", addonVersion="v1.11.3-eksbuild.2", tags=FOREIGN)
    eks.create_access_entry(**name, principalArn=role, kubernetesGroups=["theirs", "viewers"], tags=FOREIGN)
    eks.associate_access_policy(**name, principalArn=role, policyArn=declared.VIEW, accessScope={"type": "cluster"})
    return {
        "eks_cluster": "control",
        "eks_node_group": "control:nodes",
        "eks_fargate_profile": "control:jobs",
        "eks_addon": "control:coredns",
        "eks_access_entry": f"control:{role}",
        "eks_access_policy_association": declared.VIEW,
    }


def databases(rds, made):
    login = {"MasterUsername": "app", "MasterUserPassword": "live-password", "Tags": TAGS}
    shape = {"Engine": "postgres", "EngineVersion": "15.4", "DBInstanceClass": "db.t3.micro", "AllocatedStorage": 20}
    orders = rds.create_db_instance(DBInstanceIdentifier="orders", **shape, **login)["DBInstance"]
    aurora = {"DBClusterIdentifier": "ledger", "Engine": "aurora-postgresql"}
    rds.create_db_cluster(**aurora, **login, DeletionProtection=True)
    rds.create_db_instance(DBInstanceIdentifier="ledger-1", DBInstanceClass="db.r6g.large", **aurora, Tags=TAGS)
    subnets = [made["subnet"], made["second"]]
    rds.create_db_subnet_group(
        DBSubnetGroupName="private", DBSubnetGroupDescription="theirs", SubnetIds=subnets, Tags=TAGS
    )
    parameters = [
        {"ParameterName": name, "ParameterValue": "200", "ApplyMethod": "pending-reboot"}
        for name in ("max_connections", "work_mem")
    ]
    group = {"Description": "theirs", "Tags": TAGS}
    rds.create_db_parameter_group(DBParameterGroupName="tuned", DBParameterGroupFamily="postgres15", **group)
    rds.modify_db_parameter_group(DBParameterGroupName="tuned", Parameters=parameters)
    family = "aurora-postgresql15"
    rds.create_db_cluster_parameter_group(DBClusterParameterGroupName="tuned", DBParameterGroupFamily=family, **group)
    rds.modify_db_cluster_parameter_group(DBClusterParameterGroupName="tuned", Parameters=parameters)
    engine = {"EngineName": "mysql", "MajorEngineVersion": "8.0"}
    rds.create_option_group(OptionGroupName="audit", OptionGroupDescription="theirs", **engine, Tags=TAGS)
    return {
        "db_instance": orders["DbiResourceId"],
        "rds_cluster": "ledger",
        "rds_cluster_instance": "ledger-1",
        "db_subnet_group": "private",
        "db_parameter_group": "tuned",
        "rds_cluster_parameter_group": "tuned",
        "db_option_group": "audit",
    }


def load_balancer(elb, name, subnets, **more):
    balancer = elb.create_load_balancer(Name=name, Subnets=subnets, Scheme="internal", Tags=TAGS, **more)
    return balancer["LoadBalancers"][0]["LoadBalancerArn"]


def load_balancing(elb, made, name):
    def listen(port):
        listener = elb.create_listener(
            LoadBalancerArn=arn, Protocol="HTTP", Port=port, DefaultActions=forward, Tags=TAGS
        )
        return listener["Listeners"][0]["ListenerArn"]

    def route(priority, path):
        conditions = [{"Field": "path-pattern", "PathPatternConfig": {"Values": [path]}}]
        rule = elb.create_rule(
            ListenerArn=listener, Priority=priority, Conditions=conditions, Actions=forward, Tags=TAGS
        )
        return rule["Rules"][0]["RuleArn"]

    arn = load_balancer(elb, name, [made["subnet"], made["second"]])
    group = elb.create_target_group(Name=name, Protocol="HTTP", Port=80, VpcId=made["vpc"], TargetType="ip", Tags=TAGS)
    group = group["TargetGroups"][0]["TargetGroupArn"]
    forward = [{"Type": "forward", "TargetGroupArn": group}]
    listen(8080)
    listener = listen(80)
    route(5, "/theirs/*")
    return {
        name: arn,
        f"{name}_target_group": group,
        f"{name}_listener": listener,
        f"{name}_listener_rule": route(10, "/api/*"),
    }


def identities(iam):
    role = iam.create_role(RoleName="app", Path="/p/", AssumeRolePolicyDocument=TRUST, Tags=TAGS)["Role"]["Arn"]
    iam.create_user(UserName="app", Path="/p/", Tags=TAGS)
    iam.create_group(GroupName="app", Path="/p/")
    iam.create_policy(PolicyName="reader", PolicyDocument=declared.READ)
    policy = iam.create_policy(PolicyName="read", Path="/p/", PolicyDocument=declared.READ, Tags=TAGS)["Policy"]["Arn"]
    iam.create_instance_profile(InstanceProfileName="app", Tags=TAGS)
    iam.add_role_to_instance_profile(InstanceProfileName="app", RoleName="app")
    issuer = {"Url": "https://oidc.example.com/id/1", "ThumbprintList": ["a" * 40]}
    iam.create_open_id_connect_provider(**issuer, ClientIDList=["sts.amazonaws.com", "theirs"], Tags=TAGS)
    iam.put_role_policy(RoleName="app", PolicyName="inline", PolicyDocument=declared.READ)
    iam.put_user_policy(UserName="app", PolicyName="inline", PolicyDocument=declared.READ)
    iam.attach_role_policy(RoleName="app", PolicyArn=policy)
    iam.attach_user_policy(UserName="app", PolicyArn=policy)
    iam.attach_group_policy(GroupName="app", PolicyArn=policy)
    return {
        "role_arn": role,
        **dict.fromkeys(("iam_role", "iam_user", "iam_group", "iam_instance_profile"), "app"),
        "iam_policy": policy,
        "iam_openid_connect_provider": "oidc-provider/oidc.example.com/id/1",
        **{f"iam_{holder}_policy": "app:inline" for holder in ("role", "user")},
        **{f"iam_{holder}_policy_attachment": f"app/{policy}" for holder in ("role", "user", "group")},
    }


def dns(route53, made):
    def zone(vpc=None):
        private = {
            "VPC": {"VPCRegion": "us-east-1", "VPCId": vpc},
        }
        config = {"Comment": "theirs", "PrivateZone": bool(vpc)}
        created = route53.create_hosted_zone(
            Name="example.com", CallerReference=str(vpc), HostedZoneConfig=config, **(private if vpc else {})
        )
        id = created["HostedZone"]["Id"].rpartition("/")[2]
        route53.change_tags_for_resource(ResourceType="hostedzone", ResourceId=id, AddTags=TAGS)
        return id

    zone(made["twin"])
    public = zone()
    record = {"Name": "www.example.com", "Type": "A", "TTL": 60, "ResourceRecords": [{"Value": "192.0.2.1"}]}
    change = {"Changes": [{"Action": "CREATE", "ResourceRecordSet": record}]}
    route53.change_resource_record_sets(HostedZoneId=public, ChangeBatch=change)
    return {"route53_zone": public, "private_zone": zone(made["vpc"]), "route53_record": f"{public}_www"}


def services(client):
    key_tags = [{"TagKey": key, "TagValue": value} for key, value in (FOREIGN | {"Name": "data"}).items()]
    key = client("kms").create_key(Description="data", Tags=key_tags)["KeyMetadata"]["KeyId"]
    client("kms").create_alias(AliasName="alias/data", TargetKeyId=key)
    secret = client("secretsmanager").create_secret(Name="app/token", SecretString="live-secret", Tags=TAGS)["ARN"]
    client("ssm").put_parameter(Name="/app/mode", Type="String", Value="live", Description="theirs", Tags=TAGS)
    client("sqs").create_queue(QueueName="jobs-dead")
    attributes = {"Policy": declared.OPEN_QUEUE, "DelaySeconds": "5"}
    client("sqs").create_queue(QueueName="jobs", Attributes=attributes, tags=FOREIGN)
    topic = client("sns").create_topic(Name="alerts", Attributes={"Policy": declared.OPEN_TOPIC}, Tags=TAGS)["TopicArn"]
    client("logs").create_log_group(logGroupName="/app-2")
    client("logs").create_log_group(logGroupName="/app", tags=FOREIGN)
    client("dynamodb").create_table(
        TableName="locks",
        BillingMode="PAY_PER_REQUEST",
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
        Tags=TAGS,
    )
    return {
        "kms_key": key,
        "kms_alias": "alias/data",
        "secretsmanager_secret": secret,
        "ssm_parameter": "/app/mode",
        **dict.fromkeys(("sqs_queue", "sqs_queue_policy"), "/jobs"),
        **dict.fromkeys(("sns_topic", "sns_topic_policy"), topic),
        "cloudwatch_log_group": "/app",
        "dynamodb_table": "locks",
    }


def seed(client):
    """`client` gives a boto3 client for a service."""
    ec2, elb = client("ec2"), client("elbv2")
    made = network(ec2) | ipam(ec2) | identities(client("iam")) | services(client) | repository(client("ecr"))
    for part in (gateways, routes, firewalls, compute):
        made |= part(ec2, made)
    made |= scaling_group(client("autoscaling"), made)
    made |= buckets(client("s3"), "arn:aws:sqs:us-east-1:123456789012:jobs")
    made |= (
        cluster(client("eks"), made, made["role_arn"]) | databases(client("rds"), made) | dns(client("route53"), made)
    )
    made |= load_balancing(elb, made, "lb") | load_balancing(elb, made, "alb")
    targets = [{"Id": address, "Port": 80} for address in ("10.0.0.8", "10.0.0.9")]
    elb.register_targets(TargetGroupArn=made["lb_target_group"], Targets=targets)
    return made | {
        "lb_target_group_attachment": "10.0.0.9,80",
        "nlb": load_balancer(elb, "nlb", [made["subnet"]], Type="network"),
    }
