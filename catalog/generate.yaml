# How `graft generate` lists a type, and which of its fields it writes. docs/generate.md explains the keys.
# A type that the provider can list by itself needs no entry.

aws:
  target: {region: "{@region}"}
  usual: {region: "{@region}"}

# Networks

aws_vpc:
  list: {data: aws_vpcs, with: {tags: "{@tags}", filter: [{name: is-default, values: ["false"]}]}, each: ids}
  omit: [ipv6_cidr_block_network_border_group]
  offers: [default_network_acl_id, default_route_table_id, default_security_group_id]
aws_subnet:
  list: {data: aws_subnets, with: {tags: "{@tags}", filter: [{name: default-for-az, values: ["false"]}]}, each: ids}
  omit: [availability_zone_id]
  usual: {private_dns_hostname_type_on_launch: ip-name}
aws_vpc_ipv4_cidr_block_association:
  parent: {type: aws_vpc, field: vpc_id}
  list: {data: aws_vpc, with: {id: "{id}"}, each: cidr_block_associations, take: "{item.association_id}"}
  skip: {cidr_block: "{parent.cidr_block}"}
aws_vpc_peering_connection:
  list: {data: aws_vpc_peering_connections, with: {tags: "{@tags}"}, each: ids}
  usual: {peer_owner_id: "{@account}", peer_region: "{@region}"}
aws_vpc_endpoint:
  omit: [subnet_configuration]
  usual: {service_region: "{@region}", ip_address_type: ipv4}
aws_vpc_endpoint_route_table_association:
  parent: {type: aws_vpc_endpoint, field: vpc_endpoint_id, mirrors: [route_table_ids]}
  list: {each: route_table_ids, take: "{id}/{item}"}
aws_vpc_dhcp_options_association:
  parent: {type: aws_vpc, field: vpc_id}
  skip: {dhcp_options_id: default}
aws_internet_gateway_attachment:
  instead: aws_internet_gateway, which holds its VPC
aws_eip:
  list: {data: aws_eips, with: {tags: "{@tags}"}, each: allocation_ids}
  omit: [network_interface]  # a NAT gateway's, as a rule
  usual: {network_border_group: "{@region}", public_ipv4_pool: amazon}
aws_nat_gateway:
  list:
    data: aws_nat_gateways
    with: {tags: "{@tags}", filter: [{name: state, values: [pending, available]}]}
    each: ids
  omit: [private_ip, secondary_private_ip_address_count]
  usual: {availability_mode: zonal}
aws_route_table:
  list:
    - {data: aws_route_tables, with: {tags: "{@tags}"}, each: ids}
    - {data: aws_route_table, with: {route_table_id: "{item}"}, where: {"associations[0].main": false}, take: "{item.id}"}
aws_default_route_table:
  parent: {type: aws_vpc, field: vpc_id}
aws_route:
  parent: {type: aws_route_table, field: route_table_id, mirrors: [route]}
  list: {each: route, take: "{id}_{item.cidr_block|item.ipv6_cidr_block|item.destination_prefix_list_id}"}
aws_route_table_association:
  parent: {type: aws_route_table, field: route_table_id}
  list:
    data: aws_route_table
    with: {route_table_id: "{id}"}
    each: associations
    take: "{item.subnet_id|item.gateway_id}/{id}"
aws_ec2_transit_gateway_vpc_attachment:
  list: {data: aws_ec2_transit_gateway_vpc_attachments, each: ids}
aws_vpc_ipam:
  list: {data: aws_vpc_ipams, each: ipams, take: "{item.id}"}
  offers: [private_default_scope_id, public_default_scope_id]
aws_vpc_ipam_pool:
  list: {data: aws_vpc_ipam_pools, each: ipam_pools, take: "{item.id}"}
aws_vpc_ipam_pool_cidr:
  parent: {type: aws_vpc_ipam_pool, field: ipam_pool_id}
  list: {data: aws_vpc_ipam_pool_cidrs, with: {ipam_pool_id: "{id}"}, each: ipam_pool_cidrs, take: "{item.cidr}_{id}"}

# Firewalls

aws_security_group:
  list: {data: aws_security_groups, with: {tags: "{@tags}"}, each: ids}
  skip: {name: [default, "eks-cluster-sg-*"]}
aws_default_security_group:
  parent: {type: aws_vpc, field: vpc_id}
  list: "{default_security_group_id}"
aws_vpc_security_group_ingress_rule:
  parent: {type: aws_security_group, field: security_group_id, mirrors: [ingress]}
  list:
    - &rules_of_group
      data: aws_vpc_security_group_rules
      with: {filter: [{name: group-id, values: ["{id}"]}]}
      each: ids
    - &only_ingress
      data: aws_vpc_security_group_rule
      with: {security_group_rule_id: "{item}"}
      where: {is_egress: false}
      take: "{item.id}"
aws_vpc_security_group_egress_rule:
  parent: {type: aws_security_group, field: security_group_id, mirrors: [egress]}
  list: [*rules_of_group, {<<: *only_ingress, where: {is_egress: true}}]
aws_security_group_rule:
  parent: {type: aws_security_group, field: security_group_id, mirrors: ["{type}"]}
  instead: aws_vpc_security_group_ingress_rule and aws_vpc_security_group_egress_rule
aws_network_acl:
  list: {data: aws_network_acls, with: {tags: "{@tags}", filter: [{name: default, values: ["false"]}]}, each: ids}
aws_default_network_acl:
  parent: {type: aws_vpc, field: vpc_id}
  list: "{default_network_acl_id}"
aws_network_acl_rule:
  parent: {type: aws_network_acl, field: network_acl_id, mirrors: [ingress, egress]}
  instead: aws_network_acl, which holds its rules
aws_ec2_managed_prefix_list:
  list: {data: aws_ec2_managed_prefix_lists, with: {tags: "{@tags}"}, each: ids}
  skip: {owner_id: AWS}

# Load balancers

aws_lb: &load_balancer
  list: {data: aws_lbs, with: {tags: "{@tags}"}, each: arns}
  offers: [dns_name]
aws_lb_listener: &listener
  parent: {type: aws_lb, field: load_balancer_arn}
  list: {list: aws_lb_listener, with: {load_balancer_arn: "{arn}"}, take: "{item.arn}"}
aws_lb_listener_rule: &listener_rule
  parent: {type: aws_lb_listener, field: listener_arn}
  list: {list: aws_lb_listener_rule, with: {listener_arn: "{arn}"}, take: "{item.arn}"}
  skip: {priority: "99999"}  # the listener's default action
aws_lb_target_group_attachment:
  parent: {type: aws_lb_target_group, field: target_group_arn}
  list:
    list: aws_lb_target_group_attachment
    with: {target_group_arn: "{arn}"}
    take: "{arn},{item.target_id},{item.port}"
aws_alb: *load_balancer
aws_alb_listener: *listener
aws_alb_listener_rule: *listener_rule
aws_alb_target_group:
  list: {list: aws_lb_target_group, take: "{item.arn}"}

# Compute

aws_instance:
  list:
    data: aws_instances
    with: {instance_tags: "{@tags}", instance_state_names: [pending, running, stopping, stopped]}
    each: ids
  keep: [ami, instance_type]
  omit: [availability_zone, cpu_options, ebs_block_device, primary_network_interface, private_ip, security_groups,
         root_block_device.tags_all, user_data, user_data_base64]  # a script often holds a secret
aws_ebs_volume:
  list: {data: aws_ebs_volumes, with: {tags: "{@tags}"}, each: ids}
aws_launch_template:
  omit: [default_version, user_data]
aws_autoscaling_group:
  list: {data: aws_autoscaling_groups, each: names}
  omit: [availability_zones, desired_capacity, launch_template.name]  # the count is an autoscaler's
aws_eks_cluster:
  list: {data: aws_eks_clusters, each: names}
aws_eks_node_group:
  parent: {type: aws_eks_cluster, field: cluster_name}
  list: {data: aws_eks_node_groups, with: {cluster_name: "{name}"}, each: names, take: "{name}:{item}"}
  omit: [launch_template.name, release_version]

# Identity

aws_iam_role:
  list: {data: aws_iam_roles, each: names}
  skip: {path: ["/aws-service-role/*", "/aws-reserved/*"]}
aws_iam_user:
  list: {data: aws_iam_users, each: names}
aws_iam_role_policy:
  parent: {type: aws_iam_role, field: role}
  list: {data: aws_iam_role_policies, with: {role_name: "{name}"}, each: policy_names, take: "{name}:{item}"}
aws_iam_role_policy_attachment:
  parent: {type: aws_iam_role, field: role}
  list: {each: managed_policy_arns, take: "{name}/{item}"}
aws_iam_instance_profile:
  parent: {type: aws_iam_role, field: role}
  list: {data: aws_iam_instance_profiles, with: {role_name: "{name}"}, each: names}

# Data

aws_db_instance:
  list: {data: aws_db_instances, each: instance_identifiers}
  skip: {engine: "aurora*"}  # those are of the type aws_rds_cluster_instance
  omit: [availability_zone, ca_cert_identifier]
  offers: [address]
aws_rds_cluster:
  list: {data: aws_rds_clusters, each: cluster_identifiers}
  omit: [cluster_members]
  offers: [endpoint, reader_endpoint]
aws_rds_cluster_instance:
  parent: {type: aws_rds_cluster, field: cluster_identifier}
  list: {each: cluster_members}
  omit: [availability_zone, ca_cert_identifier]
aws_db_subnet_group:
  skip: {name: default}
aws_dynamodb_table:
  list: {data: aws_dynamodb_tables, each: names}
  omit: [warm_throughput]
  usual: {point_in_time_recovery.enabled: false, table_class: STANDARD}
aws_s3_bucket:
  usual: {bucket_namespace: global}
aws_s3_bucket_versioning:
  parent: &bucket {type: aws_s3_bucket, field: bucket}
  skip: {"versioning_configuration[0].status": Disabled}
aws_s3_bucket_server_side_encryption_configuration: &of_bucket {parent: *bucket}
aws_s3_bucket_public_access_block: *of_bucket
aws_s3_bucket_ownership_controls: *of_bucket
aws_s3_bucket_policy: *of_bucket
aws_s3_bucket_lifecycle_configuration: *of_bucket
aws_s3_bucket_cors_configuration: *of_bucket
aws_s3_bucket_logging: *of_bucket
aws_s3_bucket_website_configuration: *of_bucket
aws_s3_bucket_accelerate_configuration: {parent: *bucket, skip: {status: ""}}
aws_s3_bucket_request_payment_configuration: {parent: *bucket, skip: {payer: BucketOwner}}
aws_s3_bucket_notification:
  parent: *bucket
  skip: {eventbridge: "false", lambda_function: "[[]]", queue: "[[]]", topic: "[[]]"}
aws_ecr_repository:
  list: {data: aws_ecr_repositories, each: names}
  usual: {image_scanning_configuration.scan_on_push: false}
aws_ecr_lifecycle_policy: &of_repository {parent: {type: aws_ecr_repository, field: repository}}
aws_ecr_repository_policy: *of_repository

# Messages, names and secrets

aws_sns_topic_policy: {parent: {type: aws_sns_topic, field: arn, mirrors: [policy]}}
aws_sqs_queue:
  list: {data: aws_sqs_queues, each: queue_urls, take: "https://sqs.{@region}.{@dns_suffix}/{@account}/{item:last}"}
  usual: {kms_data_key_reuse_period_seconds: 300}
aws_sqs_queue_policy: {parent: {type: aws_sqs_queue, field: queue_url, mirrors: [policy]}}
aws_cloudwatch_log_group:
  list: {data: aws_cloudwatch_log_groups, each: log_group_names}
  usual: {log_group_class: STANDARD}
aws_route53_zone:
  list: {data: aws_route53_zones, each: ids}
aws_route53_record:
  parent: {type: aws_route53_zone, field: zone_id}
  list:
    data: aws_route53_records
    with: {zone_id: "{id}"}
    each: resource_record_sets
    take: "{id+item.name+item.type+item.set_identifier}"
  skip: {type: [SOA, NS], name: ["{parent.name}", "{parent.name}."]}
aws_kms_alias:
  skip: {name: "alias/aws/*"}
aws_secretsmanager_secret:
  list: {data: aws_secretsmanager_secrets, each: arns}
aws_ssm_parameter:
  omit: [arn]
  usual: {data_type: text, tier: Standard}

# Google

google:
  target: {project: "{@account}"}
  usual: {project: "{@account}"}

google_compute_network:
  list: {data: google_compute_networks, each: networks, take: "projects/{@account}/global/networks/{item}"}
  skip: {name: default}
google_compute_subnetwork:
  parent: {type: google_compute_network, field: network}
  list:
    data: google_compute_network
    with: {name: "{name}"}
    each: subnetworks_self_links
    take: "projects/{item/projects}/regions/{item/regions}/subnetworks/{item:last}"
  usual: {private_ipv6_google_access: DISABLE_GOOGLE_ACCESS, purpose: PRIVATE, stack_type: IPV4_ONLY}
google_storage_bucket:
  list: {data: google_storage_buckets, each: buckets, take: "{@account}/{item.name}"}
  usual: {public_access_prevention: inherited, rpo: DEFAULT}
google_dns_managed_zone:
  list: {data: google_dns_managed_zones, each: managed_zones, take: "projects/{@account}/managedZones/{item.name}"}
google_dns_record_set:
  parent: {type: google_dns_managed_zone, field: managed_zone}
  list: {data: google_dns_record_sets, with: {managed_zone: "{name}"}, each: rrsets, take: "{id}/rrsets/{item.name}/{item.type}"}
  skip: {type: [SOA, NS], name: "{parent.dns_name}"}
google_container_cluster:
  omit: [node_config, node_pool, node_version]  # they repeat its node pools

# Azure

azurerm:
  target: {subscription_id: "{@account}"}

azurerm_kubernetes_cluster:
  list: {data: azurerm_resources, with: {type: Microsoft.ContainerService/managedClusters}, each: resources, take: "{item.id}"}
  omit: [kubelet_identity, node_resource_group]
