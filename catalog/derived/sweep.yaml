# What became of each type in the sweep. scripts/sweep --record writes it.
aws_acm_certificate: not held by the server
aws_acmpca_certificate_authority: not held by the server
aws_ami: not held by the server
aws_api_gateway_api_key: not held by the server
aws_api_gateway_authorizer: not held by the server
aws_api_gateway_base_path_mapping: not held by the server
aws_api_gateway_deployment: not held by the server
aws_api_gateway_domain_name: not held by the server
aws_api_gateway_gateway_response: not held by the server
aws_api_gateway_integration: not held by the server
aws_api_gateway_integration_response: not held by the server
aws_api_gateway_method: not held by the server
aws_api_gateway_method_response: not held by the server
aws_api_gateway_method_settings: not held by the server
aws_api_gateway_model: not held by the server
aws_api_gateway_request_validator: not held by the server
aws_api_gateway_resource: not held by the server
aws_api_gateway_rest_api: not held by the server
aws_api_gateway_rest_api_policy: not held by the server
aws_api_gateway_stage: not held by the server
aws_api_gateway_usage_plan: passed
aws_api_gateway_usage_plan_key: not held by the server
aws_api_gateway_vpc_link: not held by the server
aws_apigatewayv2_api: not held by the server
aws_apigatewayv2_api_mapping: not held by the server
aws_apigatewayv2_authorizer: not held by the server
aws_apigatewayv2_domain_name: not held by the server
aws_apigatewayv2_integration: not held by the server
aws_apigatewayv2_integration_response: not held by the server
aws_apigatewayv2_model: not held by the server
aws_apigatewayv2_route: not held by the server
aws_apigatewayv2_route_response: not held by the server
aws_apigatewayv2_stage: not held by the server
aws_apigatewayv2_vpc_link: not held by the server
aws_appautoscaling_policy: not held by the server
aws_appautoscaling_scheduled_action: not held by the server
aws_appautoscaling_target: not held by the server
aws_appconfig_application: not held by the server
aws_appconfig_configuration_profile: not held by the server
aws_appmesh_mesh: not held by the server
aws_appsync_api_key: not held by the server
aws_appsync_graphql_api: not held by the server
aws_athena_data_catalog: not held by the server
aws_athena_named_query: not held by the server
aws_athena_workgroup: not held by the server
aws_autoscaling_group: not held by the server
aws_autoscaling_group_tag: not held by the server
aws_autoscaling_lifecycle_hook: not held by the server
aws_autoscaling_policy: not held by the server
aws_autoscaling_schedule: not held by the server
aws_backup_plan: not held by the server
aws_backup_vault: not held by the server
aws_batch_compute_environment: not held by the server
aws_batch_job_definition: not held by the server
aws_batch_job_queue: not held by the server
aws_budgets_budget: not held by the server
aws_cloudformation_stack: not held by the server
aws_cloudfront_distribution: not held by the server
aws_cloudfront_key_group: not held by the server
aws_cloudfront_origin_access_control: not held by the server
aws_cloudfront_public_key: not held by the server
aws_cloudtrail: not held by the server
aws_cloudwatch_dashboard: not held by the server
aws_cloudwatch_event_api_destination: not held by the server
aws_cloudwatch_event_archive: not held by the server
aws_cloudwatch_event_bus: not held by the server
aws_cloudwatch_event_bus_policy: not held by the server
aws_cloudwatch_event_connection: not held by the server
aws_cloudwatch_event_rule: not held by the server
aws_cloudwatch_event_target: not held by the server
aws_cloudwatch_log_delivery: not held by the server
aws_cloudwatch_log_delivery_destination: not held by the server
aws_cloudwatch_log_delivery_source: not held by the server
aws_cloudwatch_log_destination: not held by the server
aws_cloudwatch_log_destination_policy: not held by the server
aws_cloudwatch_log_group: not held by the server
aws_cloudwatch_log_metric_filter: not held by the server
aws_cloudwatch_log_resource_policy: not held by the server
aws_cloudwatch_log_stream: not held by the server
aws_cloudwatch_log_subscription_filter: not held by the server
aws_cloudwatch_metric_alarm: not held by the server
aws_codebuild_project: passed
aws_codecommit_repository: not held by the server
aws_codedeploy_app: not held by the server
aws_codepipeline: not held by the server
aws_cognito_identity_pool: not held by the server
aws_cognito_identity_pool_roles_attachment: not held by the server
aws_cognito_identity_provider: not held by the server
aws_cognito_resource_server: not held by the server
aws_cognito_user: not held by the server
aws_cognito_user_group: not held by the server
aws_cognito_user_in_group: not held by the server
aws_cognito_user_pool: not held by the server
aws_cognito_user_pool_client: not held by the server
aws_cognito_user_pool_domain: not held by the server
aws_config_config_rule: passed
aws_customer_gateway: not held by the server
aws_datapipeline_pipeline: not held by the server
aws_datasync_location_s3: not held by the server
aws_db_event_subscription: not held by the server
aws_db_option_group: not held by the server
aws_db_parameter_group: not held by the server
aws_db_proxy: not held by the server
aws_db_subnet_group: not held by the server
aws_dms_endpoint: not held by the server
aws_dms_replication_subnet_group: not held by the server
aws_docdb_subnet_group: not held by the server
aws_dsql_cluster: not held by the server
aws_dx_connection: not held by the server
aws_dynamodb_resource_policy: not held by the server
aws_dynamodb_table: not held by the server
aws_dynamodb_table_item: not held by the server
aws_ebs_snapshot: not held by the server
aws_ebs_volume: not held by the server
aws_ec2_carrier_gateway: not held by the server
aws_ec2_host: not held by the server
aws_ec2_managed_prefix_list: not held by the server
aws_ec2_managed_prefix_list_entry: not held by the server
aws_ec2_tag: not held by the server
aws_ec2_transit_gateway: passed
aws_ec2_transit_gateway_peering_attachment: not held by the server
aws_ec2_transit_gateway_route: not held by the server
aws_ec2_transit_gateway_route_table: not held by the server
aws_ecr_lifecycle_policy: not held by the server
aws_ecr_repository: not held by the server
aws_ecr_repository_policy: not held by the server
aws_ecs_capacity_provider: not held by the server
aws_ecs_cluster: not held by the server
aws_ecs_cluster_capacity_providers: not held by the server
aws_ecs_service: not held by the server
aws_ecs_task_definition: not held by the server
aws_efs_access_point: not held by the server
aws_efs_backup_policy: not held by the server
aws_efs_file_system: not held by the server
aws_efs_file_system_policy: not held by the server
aws_efs_mount_target: not held by the server
aws_egress_only_internet_gateway: not held by the server
aws_eip: not held by the server
aws_eip_association: not held by the server
aws_eks_cluster: not held by the server
aws_elastic_beanstalk_application: not held by the server
aws_elasticache_cluster: not held by the server
aws_elasticache_replication_group: not held by the server
aws_elasticache_subnet_group: not held by the server
aws_elasticache_user: not held by the server
aws_elb: not held by the server
aws_emr_security_configuration: passed
aws_emrserverless_application: not held by the server
aws_flow_log: not held by the server
aws_fsx_lustre_file_system: not held by the server
aws_glacier_vault: not held by the server
aws_glue_catalog_database: not held by the server
aws_glue_catalog_table: not held by the server
aws_glue_connection: not held by the server
aws_glue_crawler: not held by the server
aws_glue_job: not held by the server
aws_glue_registry: not held by the server
aws_glue_schema: not held by the server
aws_glue_security_configuration: not held by the server
aws_glue_trigger: not held by the server
aws_glue_workflow: not held by the server
aws_iam_access_key: not held by the server
aws_iam_group: not held by the server
aws_iam_group_membership: not held by the server
aws_iam_group_policy: not held by the server
aws_iam_group_policy_attachment: not held by the server
aws_iam_instance_profile: not held by the server
aws_iam_openid_connect_provider: not held by the server
aws_iam_policy: not held by the server
aws_iam_role: not held by the server
aws_iam_role_policy: not held by the server
aws_iam_role_policy_attachment: not held by the server
aws_iam_service_linked_role: not held by the server
aws_iam_user: not held by the server
aws_iam_user_group_membership: not held by the server
aws_iam_user_login_profile: not held by the server
aws_iam_user_policy: not held by the server
aws_iam_user_policy_attachment: not held by the server
aws_iam_user_ssh_key: not held by the server
aws_iam_virtual_mfa_device: not held by the server
aws_identitystore_group: not held by the server
aws_identitystore_group_membership: not held by the server
aws_identitystore_user: passed
aws_instance: not held by the server
aws_internet_gateway: not held by the server
aws_iot_policy: not held by the server
aws_iot_thing: not held by the server
aws_iot_thing_group: not held by the server
aws_iot_thing_type: not held by the server
aws_iot_topic_rule: not held by the server
aws_key_pair: not held by the server
aws_kinesis_firehose_delivery_stream: not held by the server
aws_kinesis_stream: not held by the server
aws_kinesis_stream_consumer: not held by the server
aws_kinesis_video_stream: not held by the server
aws_kms_alias: not held by the server
aws_kms_external_key: not held by the server
aws_kms_grant: not held by the server
aws_kms_key: not held by the server
aws_kms_key_policy: not held by the server
aws_lambda_alias: not held by the server
aws_lambda_event_source_mapping: not held by the server
aws_lambda_function: not held by the server
aws_lambda_function_event_invoke_config: not held by the server
aws_lambda_function_url: not held by the server
aws_lambda_layer_version: not held by the server
aws_lambda_layer_version_permission: not held by the server
aws_lambda_permission: not held by the server
aws_launch_configuration: not held by the server
aws_launch_template: not held by the server
aws_lb: not held by the server
aws_lb_target_group: not held by the server
aws_memorydb_subnet_group: not held by the server
aws_mq_broker: not held by the server
aws_mq_configuration: not held by the server
aws_msk_cluster: not held by the server
aws_neptune_subnet_group: not held by the server
aws_network_acl: not held by the server
aws_network_acl_association: not held by the server
aws_network_acl_rule: not held by the server
aws_network_interface: not held by the server
aws_networkmanager_global_network: not held by the server
aws_opensearch_domain: not held by the server
aws_opensearchserverless_collection: not held by the server
aws_opensearchserverless_security_policy: not held by the server
aws_pinpoint_app: not held by the server
aws_pipes_pipe: not held by the server
aws_prometheus_rule_group_namespace: not held by the server
aws_prometheus_workspace: not held by the server
aws_ram_resource_share: not held by the server
aws_rds_cluster_parameter_group: not held by the server
aws_rds_global_cluster: not held by the server
aws_redshift_cluster: not held by the server
aws_redshift_parameter_group: not held by the server
aws_redshift_subnet_group: not held by the server
aws_resourcegroups_group: not held by the server
aws_route: not held by the server
aws_route53_delegation_set: not held by the server
aws_route53_health_check: not held by the server
aws_route53_query_log: not held by the server
aws_route53_record: not held by the server
aws_route53_resolver_endpoint: not held by the server
aws_route53_resolver_query_log_config: not held by the server
aws_route53_resolver_rule: not held by the server
aws_route53_resolver_rule_association: not held by the server
aws_route53_zone: not held by the server
aws_route_table: not held by the server
aws_route_table_association: not held by the server
aws_s3_access_point: not held by the server
aws_s3_bucket: not held by the server
aws_s3_bucket_acl: not held by the server
aws_s3_bucket_cors_configuration: not held by the server
aws_s3_bucket_inventory: not held by the server
aws_s3_bucket_ownership_controls: not held by the server
aws_s3_bucket_public_access_block: not held by the server
aws_s3_bucket_server_side_encryption_configuration: not held by the server
aws_s3_bucket_website_configuration: not held by the server
aws_s3_object: not held by the server
aws_s3tables_namespace: not held by the server
aws_s3tables_table_bucket: not held by the server
aws_sagemaker_model: not held by the server
aws_sagemaker_notebook_instance: not held by the server
aws_scheduler_schedule: not held by the server
aws_scheduler_schedule_group: not held by the server
aws_secretsmanager_secret: not held by the server
aws_secretsmanager_secret_policy: not held by the server
aws_secretsmanager_secret_rotation: not held by the server
aws_secretsmanager_secret_version: not held by the server
aws_security_group: not held by the server
aws_security_group_rule: not held by the server
aws_service_discovery_http_namespace: not held by the server
aws_service_discovery_private_dns_namespace: not held by the server
aws_service_discovery_public_dns_namespace: not held by the server
aws_service_discovery_service: not held by the server
aws_servicecatalog_portfolio: not held by the server
aws_ses_configuration_set: not held by the server
aws_ses_domain_dkim: not held by the server
aws_ses_domain_identity: not held by the server
aws_ses_domain_mail_from: not held by the server
aws_ses_email_identity: not held by the server
aws_ses_receipt_rule: not held by the server
aws_ses_receipt_rule_set: not held by the server
aws_ses_template: not held by the server
aws_sesv2_configuration_set: not held by the server
aws_sesv2_email_identity: not held by the server
aws_sfn_activity: not held by the server
aws_sfn_state_machine: not held by the server
aws_shield_protection: not held by the server
aws_signer_signing_profile: not held by the server
aws_sns_platform_application: not held by the server
aws_sns_topic: not held by the server
aws_sns_topic_subscription: not held by the server
aws_spot_instance_request: not held by the server
aws_sqs_queue: not held by the server
aws_sqs_queue_redrive_allow_policy: not held by the server
aws_sqs_queue_redrive_policy: not held by the server
aws_ssm_document: not held by the server
aws_ssm_maintenance_window: not held by the server
aws_ssm_maintenance_window_target: not held by the server
aws_ssm_parameter: not held by the server
aws_ssm_patch_baseline: not held by the server
aws_ssoadmin_permission_set: not held by the server
aws_subnet: not held by the server
aws_swf_domain: not held by the server
aws_timestreamwrite_database: not held by the server
aws_timestreamwrite_table: not held by the server
aws_transfer_server: not held by the server
aws_volume_attachment: not held by the server
aws_vpc: not held by the server
aws_vpc_dhcp_options: not held by the server
aws_vpc_endpoint: not held by the server
aws_vpc_endpoint_service: not held by the server
aws_vpc_security_group_ingress_rule: not held by the server
aws_vpclattice_service: passed
aws_vpclattice_service_network: not held by the server
aws_vpn_connection: not held by the server
aws_vpn_gateway: not held by the server
aws_vpn_gateway_attachment: not held by the server
aws_vpn_gateway_route_propagation: not held by the server
aws_wafv2_ip_set: not held by the server
aws_wafv2_regex_pattern_set: not held by the server
aws_wafv2_rule_group: not held by the server
aws_wafv2_web_acl: not held by the server
aws_wafv2_web_acl_logging_configuration: not held by the server
aws_xray_group: not held by the server
kubernetes_cluster_role_binding_v1: passed
kubernetes_cluster_role_v1: passed
kubernetes_config_map_v1: passed
kubernetes_daemon_set_v1: passed
kubernetes_deployment_v1: passed
kubernetes_ingress_class_v1: passed
kubernetes_ingress_v1: passed
kubernetes_limit_range_v1: passed
kubernetes_manifest: passed
kubernetes_namespace_v1: passed
kubernetes_network_policy_v1: passed
kubernetes_pod_disruption_budget_v1: passed
kubernetes_priority_class_v1: passed
kubernetes_role_binding_v1: passed
kubernetes_role_v1: passed
kubernetes_secret_v1: passed
kubernetes_service_account_v1: passed
kubernetes_service_v1: passed
kubernetes_storage_class_v1: passed
postgresql_database: passed
postgresql_default_privileges: passed
postgresql_extension: passed
postgresql_function: refused
postgresql_grant: passed
postgresql_grant_role: passed
postgresql_physical_replication_slot: passed
postgresql_publication: passed
postgresql_role: passed
postgresql_schema: passed
vault_approle_auth_backend_role: passed
vault_auth_backend: passed
vault_aws_auth_backend_role: passed
vault_aws_secret_backend: passed
vault_aws_secret_backend_role: passed
vault_consul_secret_backend: not created
vault_consul_secret_backend_role: not created
vault_database_secret_backend_connection: passed
vault_database_secret_backend_role: passed
vault_database_secrets_mount: passed
vault_generic_endpoint: passed
vault_generic_secret: passed
vault_github_auth_backend: passed
vault_github_team: not created
vault_github_user: not created
vault_identity_entity: passed
vault_identity_entity_alias: passed
vault_identity_group: passed
vault_identity_group_alias: passed
vault_identity_oidc_assignment: passed
vault_identity_oidc_client: passed
vault_identity_oidc_key: passed
vault_identity_oidc_provider: passed
vault_identity_oidc_role: passed
vault_identity_oidc_scope: passed
vault_jwt_auth_backend: passed
vault_jwt_auth_backend_role: passed
vault_kubernetes_auth_backend_config: passed
vault_kubernetes_auth_backend_role: passed
vault_kubernetes_secret_backend: passed
vault_kubernetes_secret_backend_role: passed
vault_kv_secret: passed
vault_kv_secret_v2: passed
vault_ldap_auth_backend: passed
vault_ldap_auth_backend_group: passed
vault_ldap_auth_backend_user: passed
vault_mount: passed
vault_okta_auth_backend: passed
vault_okta_auth_backend_group: passed
vault_password_policy: passed
vault_pki_secret_backend_config_urls: passed
vault_pki_secret_backend_role: passed
vault_policy: passed
vault_quota_rate_limit: passed
vault_ssh_secret_backend_role: passed
vault_token_auth_backend_role: passed
vault_transit_secret_backend_key: passed
