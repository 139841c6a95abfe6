# What became of each type in the sweep. scripts/sweep --record writes it.
aws_acm_certificate: passed
aws_acmpca_certificate_authority: passed
aws_ami: passed
aws_api_gateway_api_key: passed
aws_api_gateway_authorizer: passed
aws_api_gateway_base_path_mapping: not created
aws_api_gateway_deployment: not created
aws_api_gateway_domain_name: passed
aws_api_gateway_gateway_response: passed
aws_api_gateway_integration: not created
aws_api_gateway_integration_response: not created
aws_api_gateway_method: passed
aws_api_gateway_method_response: not created
aws_api_gateway_method_settings: not created
aws_api_gateway_model: passed
aws_api_gateway_request_validator: passed
aws_api_gateway_resource: passed
aws_api_gateway_rest_api: passed
aws_api_gateway_stage: not created
aws_api_gateway_usage_plan: passed
aws_api_gateway_usage_plan_key: passed
aws_api_gateway_vpc_link: passed
aws_apigatewayv2_api: passed
aws_apigatewayv2_api_mapping: not held by the server
aws_apigatewayv2_authorizer: refused
aws_apigatewayv2_domain_name: not held by the server
aws_apigatewayv2_integration: passed
aws_apigatewayv2_integration_response: passed
aws_apigatewayv2_model: refused
aws_apigatewayv2_route: not created
aws_apigatewayv2_route_response: refused
aws_apigatewayv2_stage: passed
aws_apigatewayv2_vpc_link: passed
aws_appautoscaling_policy: passed
aws_appautoscaling_scheduled_action: passed
aws_appautoscaling_target: passed
aws_appconfig_application: refused
aws_appconfig_configuration_profile: not created
aws_appmesh_mesh: not held by the server
aws_appsync_api_key: not held by the server
aws_appsync_graphql_api: passed
aws_athena_data_catalog: not held by the server
aws_athena_named_query: refused
aws_athena_workgroup: not held by the server
aws_autoscaling_group: passed
aws_autoscaling_group_tag: refused
aws_autoscaling_lifecycle_hook: passed
aws_autoscaling_policy: passed
aws_autoscaling_schedule: passed
aws_backup_plan: not held by the server
aws_backup_vault: passed
aws_batch_compute_environment: passed
aws_batch_job_definition: passed
aws_batch_job_queue: passed
aws_budgets_budget: not held by the server
aws_cloudformation_stack: passed
aws_cloudfront_distribution: passed
aws_cloudfront_key_group: refused
aws_cloudfront_origin_access_control: passed
aws_cloudfront_public_key: refused
aws_cloudtrail: not held by the server
aws_cloudwatch_dashboard: not held by the server
aws_cloudwatch_event_api_destination: passed
aws_cloudwatch_event_archive: passed
aws_cloudwatch_event_bus: passed
aws_cloudwatch_event_bus_policy: passed
aws_cloudwatch_event_connection: passed
aws_cloudwatch_event_rule: passed
aws_cloudwatch_event_target: passed
aws_cloudwatch_log_delivery: passed
aws_cloudwatch_log_delivery_destination: passed
aws_cloudwatch_log_delivery_source: passed
aws_cloudwatch_log_destination: passed
aws_cloudwatch_log_destination_policy: passed
aws_cloudwatch_log_group: passed
aws_cloudwatch_log_metric_filter: passed
aws_cloudwatch_log_resource_policy: passed
aws_cloudwatch_log_stream: passed
aws_cloudwatch_log_subscription_filter: passed
aws_cloudwatch_metric_alarm: not held by the server
aws_codebuild_project: passed
aws_codecommit_repository: not held by the server
aws_codedeploy_app: not held by the server
aws_codepipeline: not held by the server
aws_cognito_identity_pool: passed
aws_cognito_identity_pool_roles_attachment: not held by the server
aws_cognito_identity_provider: passed
aws_cognito_resource_server: passed
aws_cognito_user: passed
aws_cognito_user_group: passed
aws_cognito_user_in_group: passed
aws_cognito_user_pool: passed
aws_cognito_user_pool_client: passed
aws_cognito_user_pool_domain: passed
aws_config_config_rule: passed
aws_customer_gateway: passed
aws_datapipeline_pipeline: passed
aws_datasync_location_s3: not held by the server
aws_db_event_subscription: passed
aws_db_option_group: passed
aws_db_parameter_group: passed
aws_db_proxy: passed
aws_db_subnet_group: passed
aws_dms_endpoint: passed
aws_docdb_subnet_group: passed
aws_dsql_cluster: refused
aws_dx_connection: not held by the server
aws_dynamodb_resource_policy: passed
aws_dynamodb_table: passed
aws_dynamodb_table_item: passed
aws_ebs_snapshot: passed
aws_ebs_volume: passed
aws_ec2_carrier_gateway: passed
aws_ec2_host: not held by the server
aws_ec2_managed_prefix_list: not held by the server
aws_ec2_managed_prefix_list_entry: passed
aws_ec2_tag: passed
aws_ec2_transit_gateway: passed
aws_ec2_transit_gateway_peering_attachment: passed
aws_ec2_transit_gateway_route: passed
aws_ec2_transit_gateway_route_table: passed
aws_ecr_lifecycle_policy: passed
aws_ecr_repository: passed
aws_ecr_repository_policy: passed
aws_ecs_capacity_provider: passed
aws_ecs_cluster: passed
aws_ecs_cluster_capacity_providers: passed
aws_ecs_service: passed
aws_ecs_task_definition: passed
aws_efs_access_point: passed
aws_efs_backup_policy: not held by the server
aws_efs_file_system: passed
aws_efs_file_system_policy: passed
aws_efs_mount_target: passed
aws_egress_only_internet_gateway: passed
aws_eip: passed
aws_eip_association: passed
aws_eks_cluster: passed
aws_elastic_beanstalk_application: not held by the server
aws_elasticache_cluster: passed
aws_elasticache_replication_group: not held by the server
aws_elasticache_subnet_group: passed
aws_elasticache_user: passed
aws_emr_security_configuration: passed
aws_emrserverless_application: not held by the server
aws_flow_log: passed
aws_fsx_lustre_file_system: not held by the server
aws_glacier_vault: not held by the server
aws_glue_catalog_database: passed
aws_glue_catalog_table: passed
aws_glue_connection: not held by the server
aws_glue_crawler: passed
aws_glue_job: passed
aws_glue_registry: passed
aws_glue_schema: passed
aws_glue_security_configuration: passed
aws_glue_trigger: passed
aws_glue_workflow: passed
aws_iam_access_key: refused
aws_iam_group: passed
aws_iam_group_membership: passed
aws_iam_group_policy: passed
aws_iam_group_policy_attachment: passed
aws_iam_instance_profile: passed
aws_iam_openid_connect_provider: passed
aws_iam_policy: passed
aws_iam_role: passed
aws_iam_role_policy: passed
aws_iam_role_policy_attachment: passed
aws_iam_service_linked_role: passed
aws_iam_user: passed
aws_iam_user_group_membership: passed
aws_iam_user_login_profile: passed
aws_iam_user_policy: passed
aws_iam_user_policy_attachment: passed
aws_iam_user_ssh_key: refused
aws_iam_virtual_mfa_device: not held by the server
aws_identitystore_group: passed
aws_identitystore_group_membership: not held by the server
aws_identitystore_user: passed
aws_instance: passed
aws_internet_gateway: passed
aws_iot_policy: not held by the server
aws_iot_thing: passed
aws_iot_thing_group: not held by the server
aws_iot_thing_type: not held by the server
aws_iot_topic_rule: not held by the server
aws_key_pair: passed
aws_kinesis_firehose_delivery_stream: passed
aws_kinesis_stream: passed
aws_kinesis_stream_consumer: not held by the server
aws_kinesis_video_stream: not held by the server
aws_kms_alias: passed
aws_kms_external_key: passed
aws_kms_grant: passed
aws_kms_key: passed
aws_kms_key_policy: passed
aws_lambda_alias: passed
aws_lambda_event_source_mapping: passed
aws_lambda_function: passed
aws_lambda_function_event_invoke_config: passed
aws_lambda_function_url: passed
aws_lambda_layer_version: passed
aws_lambda_layer_version_permission: not created
aws_lambda_permission: passed
aws_launch_configuration: passed
aws_launch_template: passed
aws_lb: passed
aws_lb_target_group: passed
aws_memorydb_subnet_group: passed
aws_mq_broker: passed
aws_mq_configuration: passed
aws_msk_cluster: not held by the server
aws_neptune_subnet_group: passed
aws_network_acl: passed
aws_network_acl_association: refused
aws_network_acl_rule: passed
aws_network_interface: passed
aws_networkmanager_global_network: not held by the server
aws_opensearch_domain: not held by the server
aws_opensearchserverless_collection: not held by the server
aws_opensearchserverless_security_policy: passed
aws_pinpoint_app: not held by the server
aws_pipes_pipe: passed
aws_prometheus_rule_group_namespace: passed
aws_prometheus_workspace: passed
aws_ram_resource_share: not held by the server
aws_rds_cluster_parameter_group: passed
aws_rds_global_cluster: not held by the server
aws_redshift_cluster: not held by the server
aws_redshift_parameter_group: passed
aws_redshift_subnet_group: passed
aws_resourcegroups_group: passed
aws_route: passed
aws_route53_delegation_set: refused
aws_route53_health_check: passed
aws_route53_query_log: not held by the server
aws_route53_record: passed
aws_route53_resolver_endpoint: passed
aws_route53_resolver_query_log_config: not held by the server
aws_route53_resolver_rule: passed
aws_route53_resolver_rule_association: refused
aws_route53_zone: passed
aws_route_table: passed
aws_route_table_association: passed
aws_s3_access_point: not held by the server
aws_s3_bucket: passed
aws_s3_bucket_acl: passed
aws_s3_bucket_cors_configuration: passed
aws_s3_bucket_inventory: passed
aws_s3_bucket_ownership_controls: passed
aws_s3_bucket_public_access_block: passed
aws_s3_bucket_server_side_encryption_configuration: passed
aws_s3_bucket_website_configuration: passed
aws_s3_object: passed
aws_s3tables_namespace: not held by the server
aws_s3tables_table_bucket: not held by the server
aws_sagemaker_model: passed
aws_sagemaker_notebook_instance: passed
aws_scheduler_schedule: passed
aws_scheduler_schedule_group: passed
aws_secretsmanager_secret: passed
aws_secretsmanager_secret_policy: passed
aws_secretsmanager_secret_rotation: passed
aws_secretsmanager_secret_version: passed
aws_security_group: passed
aws_security_group_rule: passed
aws_service_discovery_http_namespace: passed
aws_service_discovery_private_dns_namespace: passed
aws_service_discovery_public_dns_namespace: passed
aws_service_discovery_service: passed
aws_servicecatalog_portfolio: passed
aws_ses_configuration_set: passed
aws_ses_domain_dkim: passed
aws_ses_domain_identity: passed
aws_ses_domain_mail_from: passed
aws_ses_email_identity: passed
aws_ses_receipt_rule: passed
aws_ses_receipt_rule_set: passed
aws_ses_template: passed
aws_sesv2_configuration_set: not held by the server
aws_sesv2_email_identity: passed
aws_sfn_activity: passed
aws_sfn_state_machine: passed
aws_shield_protection: passed
aws_signer_signing_profile: not created
aws_sns_platform_application: passed
aws_sns_topic: passed
aws_sns_topic_subscription: passed
aws_spot_instance_request: passed
aws_sqs_queue: passed
aws_sqs_queue_redrive_allow_policy: not held by the server
aws_sqs_queue_redrive_policy: passed
aws_ssm_document: passed
aws_ssm_maintenance_window: passed
aws_ssm_maintenance_window_target: not held by the server
aws_ssm_parameter: passed
aws_ssm_patch_baseline: not held by the server
aws_ssoadmin_permission_set: not held by the server
aws_subnet: passed
aws_swf_domain: not held by the server
aws_timestreamwrite_database: passed
aws_timestreamwrite_table: passed
aws_transfer_server: not created
aws_volume_attachment: passed
aws_vpc: passed
aws_vpc_dhcp_options: not held by the server
aws_vpc_endpoint: passed
aws_vpc_endpoint_service: passed
aws_vpc_security_group_ingress_rule: passed
aws_vpclattice_service: passed
aws_vpclattice_service_network: passed
aws_vpn_connection: passed
aws_vpn_gateway: passed
aws_vpn_gateway_attachment: passed
aws_vpn_gateway_route_propagation: not held by the server
aws_wafv2_ip_set: passed
aws_wafv2_regex_pattern_set: passed
aws_wafv2_rule_group: passed
aws_wafv2_web_acl: passed
aws_wafv2_web_acl_logging_configuration: passed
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
