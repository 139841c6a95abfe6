# Where the upbound AWS kinds depart from the rules in docs/crossplane.md, which also explains the keys.
# Types are written without `aws_`.
aws:
  region_is_target: true
  tags_its_objects: true

  stems:
    amp: [prometheus]
    autoscaling: [""]
    cloudcontrol: [cloudcontrolapi]
    cloudwatchevents: [cloudwatch_event]
    cloudwatchlogs: [cloudwatch_log, cloudwatch]
    cognitoidentity: [cognito_identity, ""]
    cognitoidp: [cognito]
    configservice: [config]
    deploy: [codedeploy]
    directconnect: [dx]
    ds: [directory_service]
    ec2: ["", vpc]
    elb: ["", load_balancer]
    elbv2: [""]
    firehose: [kinesis_firehose]
    kafka: [msk]
    kafkaconnect: [mskconnect]
    lexmodels: [lex]
    rds: [db, ""]
    s3control: [s3]
    serverlessrepo: [serverlessapplicationrepository]
  kinds:
    cloudtrail/Trail: cloudtrail
    codepipeline/Codepipeline: codepipeline
    configservice/AWSConfigurationRecorderStatus: config_configuration_recorder_status

  named:
    [accessanalyzer_analyzer, accessanalyzer_archive_rule, amplify_backend_environment, amplify_branch,
     apigatewayv2_stage, app_cookie_stickiness_policy, appautoscaling_policy, appflow_flow,
     appintegrations_event_integration, appmesh_mesh, apprunner_connection, appstream_image_builder, appstream_user,
     appsync_datasource, athena_data_catalog, athena_database, athena_workgroup, autoscaling_group,
     autoscaling_lifecycle_hook, autoscaling_policy, backup_vault, batch_compute_environment, batch_job_queue,
     batch_scheduling_policy, budgets_budget, chime_voice_connector, chime_voice_connector_group,
     cloudformation_stack_set, cloudfront_function, cloudfront_origin_request_policy, cloudsearch_domain, cloudtrail,
     cloudwatch_composite_alarm, cloudwatch_dashboard, cloudwatch_event_api_destination, cloudwatch_event_archive,
     cloudwatch_event_bus, cloudwatch_event_connection, cloudwatch_event_rule, cloudwatch_log_destination,
     cloudwatch_log_group, cloudwatch_log_metric_filter, cloudwatch_log_resource_policy, cloudwatch_metric_alarm,
     codecommit_approval_rule_template, codecommit_repository, codedeploy_app, codedeploy_deployment_config,
     codedeploy_deployment_group, codeguruprofiler_profiling_group, codepipeline, codepipeline_webhook,
     config_config_rule, config_configuration_aggregator, config_configuration_recorder,
     config_configuration_recorder_status, config_conformance_pack, config_delivery_channel, dax_cluster,
     dax_parameter_group, dax_subnet_group, db_event_subscription, db_option_group, db_parameter_group, db_proxy,
     db_proxy_endpoint, db_snapshot, db_subnet_group, dms_certificate, dms_endpoint, dms_event_subscription,
     dms_replication_instance, dms_replication_subnet_group, dms_replication_task, dms_s3_endpoint, docdb_cluster,
     docdb_cluster_instance, docdb_cluster_parameter_group, docdb_event_subscription, docdb_subnet_group,
     dynamodb_global_table, dynamodb_table, ec2_availability_zone_group, ecr_repository, ecrpublic_repository,
     ecs_capacity_provider, ecs_cluster, ecs_service, eks_cluster, eks_fargate_profile, eks_node_group,
     elastic_beanstalk_application, elastic_beanstalk_application_version, elastic_beanstalk_configuration_template,
     elasticache_cluster, elasticache_replication_group, elasticache_serverless_cache, elasticache_subnet_group,
     elasticache_user_group, elasticsearch_domain, elb, emr_security_configuration, evidently_feature,
     evidently_segment, gamelift_game_session_queue, glacier_vault, glue_catalog_database, glue_catalog_table,
     glue_classifier, glue_connection, glue_crawler, glue_job, glue_registry, glue_security_configuration, glue_trigger,
     glue_user_defined_function, glue_workflow, guardduty_filter, iam_group, iam_instance_profile, iam_policy, iam_role,
     iam_role_policy, iam_saml_provider, iam_server_certificate, iam_user, iot_policy, iot_provisioning_template,
     iot_thing, iot_thing_group, iot_topic_rule, keyspaces_keyspace, kinesis_analytics_application, kinesis_stream,
     kinesisanalyticsv2_application, kinesisanalyticsv2_application_snapshot, kms_alias, lambda_alias, lambda_function,
     launch_configuration, lex_bot, lex_bot_alias, lex_intent, lex_slot_type, lightsail_bucket, lightsail_certificate,
     lightsail_container_service, lightsail_disk, lightsail_domain_entry, lightsail_instance, lightsail_lb,
     lightsail_lb_certificate, location_geofence_collection, location_place_index, location_route_calculator,
     location_tracker, media_convert_queue, media_store_container, memorydb_acl, memorydb_cluster,
     memorydb_parameter_group, memorydb_snapshot, memorydb_subnet_group, memorydb_user, mwaa_environment,
     neptune_cluster, neptune_cluster_endpoint, neptune_cluster_instance, neptune_cluster_parameter_group,
     neptune_event_subscription, neptune_global_cluster, neptune_parameter_group, neptune_subnet_group,
     networkfirewall_firewall_policy, opensearchserverless_access_policy, opensearchserverless_lifecycle_policy,
     opensearchserverless_security_config, opensearchserverless_security_policy, osis_pipeline, pipes_pipe,
     placement_group, prometheus_rule_group_namespace, qldb_ledger, rds_cluster, rds_cluster_endpoint,
     rds_cluster_instance, rds_cluster_parameter_group, rds_global_cluster, redshift_authentication_profile,
     redshift_cluster, redshift_event_subscription, redshift_hsm_client_certificate, redshift_hsm_configuration,
     redshift_scheduled_action, redshift_snapshot_schedule, redshift_subnet_group, redshiftserverless_namespace,
     redshiftserverless_snapshot, redshiftserverless_workgroup, resourcegroups_group, route53recoveryreadiness_cell,
     route53recoveryreadiness_readiness_check, route53recoveryreadiness_recovery_group,
     route53recoveryreadiness_resource_set, rum_app_monitor, sagemaker_app_image_config, sagemaker_code_repository,
     sagemaker_device_fleet, sagemaker_endpoint, sagemaker_endpoint_configuration, sagemaker_feature_group,
     sagemaker_image, sagemaker_mlflow_tracking_server, sagemaker_model, sagemaker_model_package_group,
     sagemaker_notebook_instance, sagemaker_notebook_instance_lifecycle_configuration,
     sagemaker_studio_lifecycle_config, sagemaker_workforce, sagemaker_workteam, schemas_registry,
     ses_configuration_set, ses_event_destination, ses_receipt_filter, ses_template, sesv2_configuration_set,
     sesv2_dedicated_ip_pool, sfn_activity, sfn_state_machine, signer_signing_profile, sns_platform_application,
     sns_topic, ssm_document, ssm_parameter, ssm_resource_data_sync, swf_domain, timestreamwrite_database,
     transcribe_language_model, transcribe_vocabulary, transcribe_vocabulary_filter, transfer_user, xray_sampling_rule]
  name_fields:
    apigatewayv2_domain_name: domain_name
    applicationinsights_application: resource_group_name
    autoscaling_schedule: scheduled_action_name
    cloudwatch_log_destination_policy: destination_name
    cognito_user: username
    config_remediation_configuration: config_rule_name
    cur_report_definition: report_name
    docdb_cluster_snapshot: db_cluster_snapshot_identifier
    elasticache_user: user_id
    elasticsearch_domain_saml_options: domain_name
    iam_account_alias: account_alias
    key_pair: key_name
    lightsail_lb_stickiness_policy: lb_name
    neptune_cluster_snapshot: db_cluster_snapshot_identifier
    redshift_endpoint_access: endpoint_name
    redshiftserverless_endpoint_access: endpoint_name
    s3_bucket: bucket
    s3_directory_bucket: bucket
    securityhub_action_target: identifier
    ses_domain_dkim: domain
    ses_domain_identity: domain
    sesv2_email_identity: email_identity
    sesv2_email_identity_feedback_attributes: email_identity
    sesv2_email_identity_mail_from_attributes: email_identity
  named_in:
    db_instance: rds.aws.upbound.io/v1beta1
  name_prefixes:
    kms_alias: alias/
  ids:
    api_gateway_authorizer: ${fields.rest_api_id}/${name}
    api_gateway_deployment: ${fields.rest_api_id}/${name}
    api_gateway_resource: ${fields.rest_api_id}/${name}
    apigatewayv2_authorizer: ${fields.api_id}/${name}
    apigatewayv2_integration: ${fields.api_id}/${name}
    apigatewayv2_route: ${fields.api_id}/${name}
    appsync_api_key: ${fields.api_id}:${name}
    cloudformation_stack: ${fields.name}
    cognito_user_pool_client: ${fields.user_pool_id}/${name}
    eks_pod_identity_association: ${fields.cluster_name},${name}
    identitystore_group: ${fields.identity_store_id}/${name}
    identitystore_group_membership: ${fields.identity_store_id}/${name}
    identitystore_user: ${fields.identity_store_id}/${name}
  keyed:
    [iam_group_policy_attachment, iam_role_policy_attachment, iam_user_policy_attachment, lambda_permission,
     lb_target_group_attachment, network_acl_rule, route, route_table_association, security_group_rule,
     volume_attachment]

  references:
    allocation_id: eip
    bucket: s3_bucket
    certificate: acm_certificate
    default_route_table_id: vpc
    default_network_acl_id: vpc
    destination.bucket: s3_bucket.arn
    ecs_service.task_definition: ecs_task_definition.arn
    function: lambda_function
    key_name: key_pair
    kms_key_id: kms_key.arn
    kms_master_key_id: kms_key.arn
    lambda_function.role: iam_role.arn
    load_balancer: lb
    prefix_list: ec2_managed_prefix_list
    provider.key_arn: kms_key
    replicate_source_db: db_instance.identifier
    role: iam_role
    route.gateway_id: internet_gateway
    s3_bucket_replication_configuration.role: iam_role.arn
    sns_topic_subscription.endpoint: sqs_queue.arn
    target_group: lb_target_group
    topic: sns_topic
    transit_gateway: ec2_transit_gateway
    transit_gateway_attachment_id: ec2_transit_gateway_vpc_attachment
    user_pool: cognito_user_pool
    zone: route53_zone

  generated_passwords:
    db_instance: {autoGeneratePassword: password}
    elasticache_replication_group: {autoGenerateAuthToken: auth_token}
    rds_cluster: {autoGeneratePassword: master_password}
  connection_details:
    db_instance: {address: address, endpoint: endpoint, host: address, password: password, port: port, username: username}
    elasticache_cluster: {cluster_address: cluster_address, port: port}
    elasticache_replication_group:
      configuration_endpoint_address: configuration_endpoint_address
      port: port
      primary_endpoint_address: primary_endpoint_address
      reader_endpoint_address: reader_endpoint_address
    iam_access_key: {username: id, password: secret}
    rds_cluster: {endpoint: endpoint, master_username: master_username, port: port, reader_endpoint: reader_endpoint}
    rds_global_cluster: {endpoint: endpoint}
    s3_bucket: {arn: arn, id: id, region: region}
    sqs_queue: {url: url}
