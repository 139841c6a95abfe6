# Variables for the terraform-aws-modules. Each module takes `tags`. $VPC, $SUBNET_A, $SUBNET_B, $AMI and $CODE exist
# beforehand. `lose` names the parts that the half-lost estate lacks; what depends on them goes too.
eks:
  source: terraform-aws-eks
  vars:
    name: prod
    kubernetes_version: "1.33"
    vpc_id: $VPC
    subnet_ids: &subnets [$SUBNET_A, $SUBNET_B]
    enable_irsa: false  # it would fetch the issuer's certificate
    service_ipv4_cidr: 172.20.0.0/16
    create_primary_security_group_tags: false  # moto makes no such group
    dataplane_wait_duration: 0s
    eks_managed_node_groups:
      main: {instance_types: [t3.small], use_latest_ami_release_version: false, tag_specifications: []}
  lose: ['aws_iam_role_policy_attachment.cluster_encryption[0]', 'module.kms.aws_kms_alias.this["cluster"]']
rds:
  source: terraform-aws-rds
  vars:
    identifier: orders
    engine: mysql
    engine_version: "8.0"
    family: mysql8.0
    major_engine_version: "8.0"
    instance_class: db.t3.micro
    allocated_storage: 20
    username: app
    create_db_subnet_group: true
    subnet_ids: *subnets
    create_monitoring_role: true
    create_cloudwatch_log_group: true
    enabled_cloudwatch_logs_exports: [general]
  lose: ['module.db_instance.aws_iam_role_policy_attachment.enhanced_monitoring[0]']
rds-aurora:
  source: terraform-aws-rds-aurora
  vars:
    name: ledger
    engine: aurora-postgresql
    engine_version: "15.4"
    master_username: app
    cluster_instance_class: db.r6g.large
    instances: {one: {}}
    vpc_id: $VPC
    create_db_subnet_group: true
    subnets: *subnets
    cluster_parameter_group: {family: aurora-postgresql15}
    security_group_ingress_rules: {office: {cidr_ipv4: 10.1.0.0/16}, vpn: {cidr_ipv4: 10.2.0.0/16}}
    skip_final_snapshot: true
  lose: ['aws_vpc_security_group_ingress_rule.this["office"]', 'aws_vpc_security_group_ingress_rule.this["vpn"]']
sqs:
  source: terraform-aws-sqs
  vars:
    name: jobs
    create_dlq: true
    create_dlq_redrive_allow_policy: false  # moto does not store it
  lose: ['aws_sqs_queue_redrive_policy.dlq[0]']
alb:
  source: terraform-aws-alb
  vars:
    name: web
    vpc_id: $VPC
    subnets: *subnets
    enable_deletion_protection: false
    security_group_ingress_rules:
      http: {from_port: 80, to_port: 82, ip_protocol: tcp, cidr_ipv4: 0.0.0.0/0}
    listeners:
      shop: {port: 80, protocol: HTTP, forward: {target_group_key: shop}}
      blog: {port: 81, protocol: HTTP, forward: {target_group_key: blog}}
      wiki: {port: 82, protocol: HTTP, forward: {target_group_key: wiki}}
    target_groups:
      shop: &group {name_prefix: web, protocol: HTTP, port: 80, target_type: ip, create_attachment: false}
      blog: *group
      wiki: *group
  lose: ['aws_lb_listener.this["blog"]', 'aws_vpc_security_group_ingress_rule.this["http"]']
autoscaling:
  source: terraform-aws-autoscaling
  vars:
    name: workers
    min_size: 0
    max_size: 1
    desired_capacity: 0
    vpc_zone_identifier: *subnets
    image_id: $AMI
    instance_type: t3.micro
    create_iam_instance_profile: true
    iam_role_name: workers
    schedules: {night: {min_size: 0, max_size: 0, desired_capacity: 0, recurrence: "0 18 * * *"}}
  lose: ['aws_autoscaling_group.this[0]']
vpc:
  source: terraform-aws-vpc
  vars:
    name: prod
    cidr: 10.0.0.0/16
    azs: [us-east-1a, us-east-1b]
    private_subnets: [10.0.1.0/24, 10.0.2.0/24]
    public_subnets: [10.0.101.0/24, 10.0.102.0/24]
    enable_nat_gateway: true
    single_nat_gateway: true
  lose: ['aws_route.private_nat_gateway[0]', 'aws_route_table_association.private[1]']
security-group:
  source: terraform-aws-security-group
  vars:
    name: web
    vpc_id: $VPC
    ingress_cidr_blocks: [10.1.0.0/16]
    ingress_rules: [https-443-tcp, http-80-tcp, ssh-tcp]
    egress_rules: [all-all]
  lose: ['aws_security_group_rule.ingress_rules[0]', 'aws_security_group_rule.ingress_rules[2]']
s3-bucket:
  source: terraform-aws-s3-bucket
  vars:
    bucket: acme-logs
    versioning: {enabled: true}
    attach_deny_insecure_transport_policy: true
    control_object_ownership: true
    cors_rule: [{allowed_methods: [GET], allowed_origins: ["*"]}]
    website: {index_document: index.html}
  lose: ['aws_s3_bucket_cors_configuration.this[0]', 'aws_s3_bucket_website_configuration.this[0]']
iam:
  source: terraform-aws-iam/modules/iam-role
  vars:
    name: deploy
    create_instance_profile: true
    trust_policy_permissions:
      ec2: {actions: ["sts:AssumeRole"], principals: [{type: Service, identifiers: [ec2.amazonaws.com]}]}
    create_inline_policy: true
    inline_policy_permissions:
      read: {actions: ["s3:GetObject"], resources: ["*"]}
  lose: ['aws_iam_role_policy.inline[0]', 'aws_iam_instance_profile.this[0]']
kms:
  source: terraform-aws-kms
  vars: {aliases: [orders, orders-old, billing]}
  lose: ['aws_kms_alias.this["orders"]', 'aws_kms_alias.this["orders-old"]']
lambda:
  source: terraform-aws-lambda
  vars:
    function_name: resize
    handler: main.handle
    runtime: python3.12
    create_package: false
    local_existing_package: $CODE
    create_current_version_allowed_triggers: false
    allowed_triggers: {topic: {principal: sns.amazonaws.com}}
  lose: ['aws_lambda_permission.unqualified_alias_triggers["topic"]']
ecs:
  source: terraform-aws-ecs
  vars:
    cluster_name: apps
    tags: {env: prod}  # moto's tagging API fails on a cluster with none
    services:
      api:
        subnet_ids: *subnets
        enable_autoscaling: false
        enable_ecs_managed_tags: false
        container_definitions: {api: {image: "api:1", essential: true}}
        security_group_egress_rules: {all: {ip_protocol: "-1", cidr_ipv4: 0.0.0.0/0}}
  lose: ['module.service["api"].aws_vpc_security_group_egress_rule.this["all"]']
dynamodb-table:
  source: terraform-aws-dynamodb-table
  vars:
    name: carts
    hash_key: id
    attributes: [{name: id, type: S}]
    ttl_enabled: true
    ttl_attribute_name: until
    resource_policy: >-
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "dynamodb:GetItem",
      "Principal": {"AWS": "arn:aws:iam::123456789012:root"}, "Resource": "__DYNAMODB_TABLE_ARN__"}]}
  lose: ['aws_dynamodb_resource_policy.this[0]']
