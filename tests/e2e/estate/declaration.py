"""The estate as a stack. A resource's id is its type less `aws_`."""

import json

from harness import TRUST, cloud

SSH_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g test"
AMI = "ami-12c6146b"
VIEW = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
EXPIRY = json.dumps(
    {
        "rules": [
            {
                "rulePriority": 1,
                "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 9},
                "action": {"type": "expire"},
            }
        ]
    }
)


def policy(action, **more):
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": action, **more}]})


READ = policy("s3:GetObject", Resource="*")
OPEN_BUCKET = policy("s3:GetObject", Principal="*", Resource="arn:aws:s3:::assets/*")
OPEN_QUEUE = policy("sqs:SendMessage", Principal="*", Resource="*")
OPEN_TOPIC = policy("sns:Publish", Principal="*", Resource="*")
OPEN_IMAGES = policy("ecr:BatchGetImage", Principal="*")


def of(type, /, **fields):
    return cloud(type, f"aws_{type}", **fields)


def named(name):
    return {"Name": name}


def network():
    vpc = {"vpc_id": "${vpc.id}"}
    table = {"route_table_id": "${route_table.id}"}
    return [
        of("vpc", cidr_block="10.0.0.0/16", tags=named("prod")),
        cloud("peer", "aws_vpc", cidr_block="10.9.0.0/16", tags=named("peer")),
        of("subnet", **vpc, cidr_block="10.0.0.0/24", availability_zone="us-east-1a"),
        cloud("second", "aws_subnet", **vpc, cidr_block="10.0.1.0/24", availability_zone="us-east-1b"),
        of("vpc_ipv4_cidr_block_association", **vpc, cidr_block="10.1.0.0/16"),
        of("vpc_dhcp_options", domain_name="corp.test", domain_name_servers=["10.0.0.2"], tags=named("prod")),
        of("vpc_dhcp_options_association", **vpc, dhcp_options_id="${vpc_dhcp_options.id}"),
        of("vpc_peering_connection", **vpc, peer_vpc_id="${peer.id}", auto_accept=True),
        of("vpc_endpoint", **vpc, service_name="com.amazonaws.us-east-1.s3"),
        of("vpc_endpoint_route_table_association", **table, vpc_endpoint_id="${vpc_endpoint.id}"),
        of("internet_gateway", **vpc),
        cloud("loose", "aws_internet_gateway", tags=named("loose")),
        of("internet_gateway_attachment", internet_gateway_id="${loose.id}", vpc_id="${peer.id}"),
        of("egress_only_internet_gateway", **vpc),
        of("eip", domain="vpc", tags=named("nat")),
        of("nat_gateway", subnet_id="${subnet.id}", allocation_id="${eip.id}"),
        of(
            "route_table",
            **vpc,
            tags=named("public"),
            route=[{"ipv6_cidr_block": "::/0", "egress_only_gateway_id": "${egress_only_internet_gateway.id}"}],
        ),
        of(
            "default_route_table",
            default_route_table_id="${vpc.default_route_table_id}",
            route=[{"cidr_block": "0.0.0.0/0", "nat_gateway_id": "${nat_gateway.id}"}],
        ),
        of("route", **table, destination_cidr_block="0.0.0.0/0", gateway_id="${internet_gateway.id}"),
        of("route_table_association", **table, subnet_id="${subnet.id}"),
        of("ec2_transit_gateway", tags=named("hub")),
        of(
            "ec2_transit_gateway_vpc_attachment",
            **vpc,
            transit_gateway_id="${ec2_transit_gateway.id}",
            subnet_ids=["${subnet.id}"],
        ),
    ]


def firewalls():
    def ports(port):
        return {"from_port": port, "to_port": port}

    group = {"security_group_id": "${security_group.id}"}
    allowed = {"action": "allow", "protocol": "tcp", "cidr_block": "10.0.0.0/8", **ports(443)}
    everything = {"action": "allow", "protocol": "-1", "cidr_block": "0.0.0.0/0", **ports(0)}
    return [
        of("security_group", vpc_id="${vpc.id}", name="web"),
        of("default_security_group", vpc_id="${vpc.id}"),
        of("vpc_security_group_ingress_rule", **group, ip_protocol="tcp", **ports(443), cidr_ipv4="10.0.0.0/8"),
        of("vpc_security_group_egress_rule", **group, ip_protocol="tcp", **ports(443), cidr_ipv4="10.0.0.0/8"),
        of(
            "security_group_rule",
            **group,
            type="ingress",
            protocol="tcp",
            **ports(22),
            cidr_blocks=["10.2.0.0/16", "10.1.0.0/16"],
        ),
        of("network_acl", vpc_id="${vpc.id}", tags=named("edge"), ingress=[{"rule_no": 100, **allowed}]),
        of(
            "default_network_acl",
            default_network_acl_id="${vpc.default_network_acl_id}",
            egress=[{"rule_no": 100, **everything}],
        ),
        of(
            "network_acl_rule",
            network_acl_id="${network_acl.id}",
            rule_number=200,
            protocol="tcp",
            rule_action="deny",
            cidr_block="0.0.0.0/0",
            **ports(22),
        ),
        of(
            "ec2_managed_prefix_list",
            name="offices",
            address_family="IPv4",
            max_entries=5,
            entry={"cidr": "192.0.2.0/24"},
        ),
    ]


def ipam():
    return [
        of("vpc_ipam", operating_regions={"region_name": "us-east-1"}, tags=named("main")),
        of(
            "vpc_ipam_pool",
            ipam_scope_id="${vpc_ipam.private_default_scope_id}",
            address_family="ipv4",
            description="top",
        ),
        of("vpc_ipam_pool_cidr", ipam_pool_id="${vpc_ipam_pool.id}", cidr="10.0.0.0/8"),
    ]


def compute():
    return [
        of("instance", ami=AMI, instance_type="t3.micro", subnet_id="${subnet.id}", tags=named("bastion")),
        of("ebs_volume", availability_zone="us-east-1a", size=1, tags=named("data")),
        of("launch_template", name="nodes", instance_type="t3.micro"),
        of(
            "autoscaling_group",
            name="nodes",
            min_size=0,
            max_size=1,
            vpc_zone_identifier=["${subnet.id}"],
            launch_template={"id": "${launch_template.id}", "version": "$Latest"},
            tag={"key": "role", "value": "node", "propagate_at_launch": False},
        ),
        of("key_pair", key_name="ops", public_key=SSH_KEY),
    ]


def storage():
    def of_bucket(part, **fields):
        return of(f"s3_bucket_{part}", bucket="${s3_bucket.id}", **fields)

    encryption = {"apply_server_side_encryption_by_default": {"sse_algorithm": "AES256"}}
    expiry = {"id": "old", "status": "Enabled", "filter": {"prefix": "tmp/"}, "expiration": {"days": 7}}
    repository = {"repository": "${ecr_repository.name}"}
    return [
        of("s3_bucket", bucket="assets"),
        of_bucket("versioning", versioning_configuration={"status": "Enabled"}),
        of_bucket("server_side_encryption_configuration", rule=encryption),
        of_bucket("public_access_block", block_public_acls=True),
        of_bucket("ownership_controls", rule={"object_ownership": "BucketOwnerPreferred"}),
        of_bucket("policy", policy=OPEN_BUCKET),
        of_bucket("notification", queue={"queue_arn": "${sqs_queue.arn}", "events": ["s3:ObjectCreated:*"]}),
        of_bucket("lifecycle_configuration", rule=expiry),
        of_bucket(
            "cors_configuration",
            cors_rule={"allowed_methods": ["GET"], "allowed_origins": ["*"], "max_age_seconds": 60},
        ),
        of_bucket("logging", target_bucket="logs", target_prefix="assets/"),
        of_bucket("accelerate_configuration", status="Enabled"),
        of_bucket("request_payment_configuration", payer="Requester"),
        of_bucket("website_configuration", index_document={"suffix": "index.html"}),
        of("ecr_repository", name="team/app"),
        of("ecr_lifecycle_policy", **repository, policy=EXPIRY),
        of("ecr_repository_policy", **repository, policy=OPEN_IMAGES),
    ]


def eks():
    subnets = ["${subnet.id}", "${second.id}"]
    cluster = {"cluster_name": "${eks_cluster.name}"}
    role = "${iam_role.arn}"
    return [
        of("eks_cluster", name="control", version="1.31", role_arn=role, vpc_config={"subnet_ids": subnets}),
        of(
            "eks_node_group",
            **cluster,
            node_group_name="nodes",
            node_role_arn=role,
            subnet_ids=subnets,
            scaling_config={"min_size": 1, "max_size": 3, "desired_size": 2},
            taint={"key": "gpu", "effect": "NO_SCHEDULE"},
        ),
        of(
            "eks_fargate_profile",
            **cluster,
            fargate_profile_name="jobs",
            pod_execution_role_arn=role,
            subnet_ids=subnets,
            selector={"namespace": "jobs"},
        ),
        of("eks_addon", **cluster, addon_name="coredns", addon_version="v1.11.3"),
        of("eks_access_entry", **cluster, principal_arn=role, kubernetes_groups=["viewers"]),
        of(
            "eks_access_policy_association",
            **cluster,
            principal_arn="${eks_access_entry.principal_arn}",
            policy_arn=VIEW,
            access_scope={"type": "cluster"},
        ),
    ]


def databases():
    limit = {"name": "max_connections", "value": "200", "apply_method": "pending-reboot"}
    aurora = {"engine": "aurora-postgresql"}
    return [
        of(
            "db_instance",
            identifier="orders",
            engine="postgres",
            engine_version="15",
            instance_class="db.t3.micro",
            allocated_storage=20,
            username="app",
            password="declared-password",
        ),
        of(
            "rds_cluster",
            cluster_identifier="ledger",
            **aurora,
            master_username="app",
            master_password="declared-password",
        ),
        of(
            "rds_cluster_instance",
            identifier="ledger-1",
            cluster_identifier="${rds_cluster.id}",
            **aurora,
            instance_class="db.r6g.large",
        ),
        of("db_subnet_group", name="private", subnet_ids=["${subnet.id}", "${second.id}"]),
        of("db_parameter_group", name="tuned", family="postgres15", parameter=limit),
        of("rds_cluster_parameter_group", name="tuned", family="aurora-postgresql15", parameter=limit),
        of("db_option_group", name="audit", engine_name="mysql", major_engine_version="8.0"),
        of(
            "dynamodb_table",
            name="locks",
            billing_mode="PAY_PER_REQUEST",
            hash_key="id",
            attribute={"name": "id", "type": "S"},
        ),
    ]


def load_balancing(prefix):
    forward = {"type": "forward", "target_group_arn": f"${{{prefix}_target_group.arn}}"}
    return [
        of(prefix, name=prefix, subnets=["${subnet.id}", "${second.id}"]),
        of(f"{prefix}_target_group", name=prefix, port=80, protocol="HTTP", vpc_id="${vpc.id}"),
        of(
            f"{prefix}_listener",
            load_balancer_arn=f"${{{prefix}.arn}}",
            port=80,
            protocol="HTTP",
            default_action=forward,
        ),
        of(
            f"{prefix}_listener_rule",
            listener_arn=f"${{{prefix}_listener.arn}}",
            action=forward,
            condition={"path_pattern": {"values": ["/api/*"]}},
            **({"priority": 10} if prefix == "lb" else {}),
        ),
    ]


def iam():
    role, user, attached = {"role": "${iam_role.name}"}, {"user": "${iam_user.name}"}, "${iam_policy.arn}"
    return [
        of("iam_role", name="app", assume_role_policy=TRUST),
        of("iam_user", name="app"),
        of("iam_group", name="app"),
        of("iam_policy", name="read", policy=READ),
        of("iam_instance_profile", name="app", **role),
        of("iam_openid_connect_provider", url="https://oidc.example.com/id/1", client_id_list=["sts.amazonaws.com"]),
        of("iam_role_policy", **role, name="inline", policy=READ),
        of("iam_user_policy", **user, name="inline", policy=READ),
        of("iam_role_policy_attachment", **role, policy_arn=attached),
        of("iam_user_policy_attachment", **user, policy_arn=attached),
        of("iam_group_policy_attachment", group="${iam_group.name}", policy_arn=attached),
    ]


def services():
    return [
        of("route53_zone", name="example.com."),
        cloud("private_zone", "aws_route53_zone", name="example.com", vpc={"vpc_id": "${vpc.id}"}),
        of("route53_record", zone_id="${route53_zone.id}", name="www", type="A", ttl=60, records=["192.0.2.1"]),
        of("kms_key", description="data", tags=named("data")),
        of("kms_alias", name="alias/data", target_key_id="${kms_key.arn}"),
        of("secretsmanager_secret", name="app/token"),
        of("ssm_parameter", name="/app/mode", type="String", value="live"),
        of("sqs_queue", name="jobs"),
        of("sqs_queue_policy", queue_url="${sqs_queue.url}", policy=OPEN_QUEUE),
        of("sns_topic", name="alerts"),
        of("sns_topic_policy", arn="${sns_topic.arn}", policy=OPEN_TOPIC),
        of("cloudwatch_log_group", name="/app"),
    ]


DECLARED = [
    *network(),
    *firewalls(),
    *ipam(),
    *compute(),
    *storage(),
    *eks(),
    *databases(),
    *load_balancing("lb"),
    *load_balancing("alb"),
    cloud("nlb", "aws_lb", name="nlb", load_balancer_type="network", subnets=["${subnet.id}"]),
    of("lb_target_group_attachment", target_group_arn="${lb_target_group.arn}", target_id="10.0.0.9", port=80),
    *iam(),
    *services(),
]

STUBBED = {
    "aws_eks_access_entry",
    "aws_eks_access_policy_association",
    "aws_eks_addon",
    "aws_s3_bucket_request_payment_configuration",
    "aws_vpc_ipam",
    "aws_vpc_ipam_pool",
    "aws_vpc_ipam_pool_cidr",
}
