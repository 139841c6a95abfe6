# What the names of the types and of the calls do not say.

# The beginnings of a service's types, where they are not its own name.
services:
  amp: [prometheus]
  apigateway: [api_gateway]
  autoscaling: [launch]
  bedrock-agentcore-control: [bedrockagentcore]
  cognito-identity: [cognito]
  cognito-idp: [cognito]
  directconnect: [dx]
  ds: [directory_service]
  ec2: [ebs, vpc]
  elasticbeanstalk: [elastic_beanstalk]
  elbv2: [alb, lb]
  events: [cloudwatch_event]
  kafka: [msk]
  kafkaconnect: [mskconnect]
  logs: [cloudwatch_log, cloudwatch]
  rds: [db]
  sso-admin: [ssoadmin]
  stepfunctions: [sfn]

# `call` names the list, and `with` its arguments. `ids` are the members that may identify an item, and `where` those
# that an item of this type has. `key` has the fields that tell one object from another, where it has no name.
types:
  aws_ami: {call: DescribeImages, with: {Owner.1: self}, ids: [ImageId]}
  aws_api_gateway_client_certificate: {key: [description]}
  aws_api_gateway_deployment: {key: [rest_api_id, description]}
  aws_api_gateway_documentation_part: {key: [rest_api_id, location]}
  aws_api_gateway_resource: {key: [rest_api_id, parent_id, path_part]}
  aws_apigatewayv2_api_mapping: {key: [domain_name, api_id, stage, api_mapping_key]}
  aws_apigatewayv2_deployment: {key: [api_id, description]}
  aws_apigatewayv2_integration: {key: [api_id, integration_type, integration_subtype, integration_uri, integration_method, request_parameters]}
  aws_apigatewayv2_integration_response: {key: [integration_id, integration_response_key]}
  aws_apigatewayv2_route: {key: [api_id, route_key]}
  aws_apigatewayv2_route_response: {key: [route_id, route_response_key]}
  aws_appconfig_extension_association: {key: [extension_arn, resource_arn]}
  aws_appsync_api_key: {key: [api_id, description]}
  aws_backup_selection: {with: {BackupPlanId: "{plan_id}"}}
  aws_bedrock_inference_profile: {with: {typeEquals: APPLICATION}}
  aws_cloudfront_distribution: {key: [aliases, origin]}
  aws_cloudfront_origin_access_identity: {key: [comment]}
  aws_cloudwatch_log_delivery: {key: [delivery_source_name, delivery_destination_arn]}
  aws_codebuild_source_credential: {key: [server_type]}
  aws_datasync_location_s3: {call: ListLocations, ids: [LocationArn], where: {LocationUri: "s3://*"}, key: [s3_bucket_arn, subdirectory]}
  aws_dlm_lifecycle_policy: {key: [description]}
  aws_dx_gateway: {call: DescribeDirectConnectGateways, ids: [directConnectGatewayId]}
  aws_ebs_snapshot: {with: {Owner.1: self}}
  aws_ec2_carrier_gateway: {key: [vpc_id]}
  aws_ec2_instance_connect_endpoint: {key: [subnet_id]}
  aws_ec2_transit_gateway_connect: {ids: [TransitGatewayAttachmentId], key: [transit_gateway_id, transport_attachment_id]}
  aws_ec2_transit_gateway_peering_attachment: {ids: [TransitGatewayAttachmentId], key: [transit_gateway_id, peer_transit_gateway_id]}
  aws_efs_access_point: {key: [file_system_id, root_directory, posix_user]}
  aws_eip_association: {call: DescribeAddresses, ids: [AssociationId], where: {associationId: "?*"}, key: [allocation_id, public_ip]}
  aws_eks_pod_identity_association: {key: [cluster_name, namespace, service_account]}
  aws_flow_log: {key: [vpc_id, subnet_id, eni_id, transit_gateway_id, transit_gateway_attachment_id, traffic_type, log_destination]}
  aws_fsx_lustre_file_system: {call: DescribeFileSystems, where: {FileSystemType: LUSTRE}}
  aws_fsx_ontap_file_system: {call: DescribeFileSystems, where: {FileSystemType: ONTAP}}
  aws_fsx_openzfs_file_system: {call: DescribeFileSystems, where: {FileSystemType: OPENZFS}}
  aws_fsx_windows_file_system: {call: DescribeFileSystems, where: {FileSystemType: WINDOWS}}
  aws_globalaccelerator_endpoint_group: {key: [listener_arn, endpoint_group_region]}
  aws_globalaccelerator_listener: {key: [accelerator_arn, protocol, port_range]}
  aws_guardduty_detector: {key: [region]}  # a region has one
  aws_guardduty_publishing_destination: {key: [detector_id, destination_arn]}
  aws_identitystore_group_membership: {key: [group_id, member_id]}
  aws_kendra_index: {call: ListIndices}
  aws_kms_grant: {key: [key_id, grantee_principal, operations]}
  aws_lambda_code_signing_config: {key: [allowed_publishers]}
  aws_lambda_event_source_mapping: {ids: [UUID], key: [function_name, event_source_arn, topics, queues]}
  aws_msk_serverless_cluster: {call: ListClustersV2, where: {clusterType: SERVERLESS}}
  aws_networkmanager_global_network: {key: [description]}
  aws_organizations_organizational_unit: {call: ListOrganizationalUnitsForParent}
  aws_organizations_policy: {with: {Filter: "{type}"}}
  aws_pinpoint_app: {call: GetApps}
  aws_route53_delegation_set: {call: ListReusableDelegationSets}
  aws_route53_health_check: {key: [type, fqdn, ip_address, port, resource_path, search_string, child_healthchecks, cloudwatch_alarm_name, routing_control_arn]}
  aws_route53_query_log: {call: ListQueryLoggingConfigs, key: [zone_id]}
  aws_route53_resolver_query_log_config_association: {key: [resolver_query_log_config_id, resource_id]}
  aws_route53_resolver_rule_association: {key: [resolver_rule_id, vpc_id]}
  aws_securityhub_finding_aggregator: {key: [region]}  # an account has one
  aws_servicecatalog_tag_option: {key: [key, value]}
  aws_ssm_association: {key: [name, targets]}
  aws_ssm_maintenance_window_target: {key: [window_id, resource_type, targets]}
  aws_ssm_maintenance_window_task: {ids: [WindowTaskId], key: [window_id, task_arn, targets]}
  aws_vpc_endpoint_service: {call: DescribeVpcEndpointServiceConfigurations, key: [network_load_balancer_arns, gateway_load_balancer_arns]}
  aws_vpclattice_access_log_subscription: {key: [resource_identifier, destination_arn]}
  aws_vpclattice_service_network_service_association: {key: [service_network_identifier, service_identifier]}
  aws_vpclattice_service_network_vpc_association: {key: [service_network_identifier, vpc_identifier]}
  aws_vpn_gateway: {key: [vpc_id]}

# The same, for the types of which only the names are listed.
names:
  aws_alb: {call: DescribeLoadBalancers}
  aws_cloudwatch_event_rule: {with: {EventBusName: "{event_bus_name}"}}
  aws_cloudwatch_log_group: {call: DescribeLogGroups}
  aws_cloudwatch_metric_alarm: {call: DescribeAlarms}
  aws_docdb_cluster: &clusters {call: DescribeDBClusters}
  aws_docdb_cluster_instance: &instances {call: DescribeDBInstances}
  aws_docdb_cluster_parameter_group: &cluster_parameters {call: DescribeDBClusterParameterGroups}
  aws_docdb_subnet_group: &subnet_groups {call: DescribeDBSubnetGroups}
  aws_elb: {call: DescribeLoadBalancers}
  aws_lambda_permission: {call: GetPolicy}
  aws_launch_configuration: {call: DescribeLaunchConfigurations}
  aws_lb: {call: DescribeLoadBalancers}
  aws_neptune_cluster: *clusters
  aws_neptune_cluster_instance: *instances
  aws_neptune_cluster_parameter_group: *cluster_parameters
  aws_neptune_parameter_group: {call: DescribeDBParameterGroups}
  aws_neptune_subnet_group: *subnet_groups
  aws_rds_cluster: *clusters
  aws_rds_cluster_instance: *instances
  aws_rds_cluster_parameter_group: *cluster_parameters
  aws_sagemaker_endpoint_configuration: {call: ListEndpointConfigs}
  aws_swf_domain: {with: {registrationStatus: REGISTERED}}

# Their names lead to a call that lists something else, only a part of them, or things that are done and not kept.
none:
  - aws_acm_certificate
  - aws_appautoscaling_scheduled_action
  - aws_appsync_type
  - aws_batch_job_definition
  - aws_cloudformation_type
  - aws_codecatalyst_dev_environment
  - aws_codecatalyst_source_repository
  - aws_controltower_baseline
  - aws_db_proxy_target
  - aws_dx_hosted_connection
  - aws_ecs_task_definition
  - aws_elasticache_reserved_cache_node
  - aws_iam_access_key
  - aws_imagebuilder_image
  - aws_lakeformation_resource
  - aws_lambda_layer_version
  - aws_m2_deployment
  - aws_macie2_organization_admin_account
  - aws_outposts_capacity_task
  - aws_redshiftdata_statement
  - aws_route53recoverycontrolconfig_safety_rule
  - aws_rum_metrics_destination
  - aws_sagemaker_image_version
  - aws_savingsplans_savings_plan
  - aws_signer_signing_job
