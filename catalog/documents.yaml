# Values that hold the parts of several writers, by type and field. docs/documents.md explains the keys.
# A line here does not change how a type is found.

forms:
  # A policy inside the object that it guards, and one that is a resource of its own.
  - &inner {codec: json, meaning: aws_statement, at: Statement, key: [Sid], frame: [Version, Id]}
  - &policy {<<: *inner, whole_object: true}
  - &txt {codec: list, meaning: txt, one_each: [v=spf1, v=DMARC1], whole_object: true}

documents:
  aws_acmpca_policy: {policy: *policy}
  aws_api_gateway_domain_name: {policy: *inner}
  aws_api_gateway_rest_api: {policy: {<<: *inner, own_type: aws_api_gateway_rest_api_policy}}
  aws_api_gateway_rest_api_policy: {policy: *policy}
  aws_backup_vault_policy: {policy: *policy}
  aws_cloudsearch_domain_service_access_policy: {access_policy: *policy}
  aws_cloudwatch_event_bus_policy: {policy: *policy}
  aws_cloudwatch_log_delivery_destination_policy: {delivery_destination_policy: *policy}
  aws_cloudwatch_log_destination_policy: {access_policy: *inner}  # its delete does nothing
  aws_cloudwatch_log_resource_policy: {policy_document: *policy}
  aws_codeartifact_domain_permissions_policy: {policy_document: *policy}
  aws_codeartifact_repository_permissions_policy: {policy_document: *policy}
  aws_codebuild_resource_policy: {policy: *policy}
  aws_dynamodb_resource_policy: {policy: *policy}
  aws_ecr_registry_policy: {policy: *policy}
  aws_ecr_repository_creation_template: {repository_policy: *inner}
  aws_ecr_repository_policy: {policy: *policy}
  aws_ecrpublic_repository_policy: {policy: *policy}
  aws_efs_file_system_policy: {policy: *policy}
  aws_elasticsearch_domain: {access_policies: *inner}
  aws_elasticsearch_domain_policy: {access_policies: *policy}
  aws_glacier_vault: {access_policy: *inner}
  aws_glue_resource_policy: {policy: *policy}
  aws_iam_role: {assume_role_policy: *inner}
  aws_kinesis_resource_policy: {policy: *policy}
  aws_kms_external_key: {policy: *inner}
  aws_kms_key: {policy: {<<: *inner, own_type: aws_kms_key_policy}}
  aws_kms_key_policy: {policy: *policy}
  aws_kms_replica_external_key: {policy: *inner}
  aws_kms_replica_key: {policy: *inner}
  aws_media_store_container_policy: {policy: *policy}
  aws_msk_cluster_policy: {policy: *policy}
  aws_networkfirewall_resource_policy: {policy: *policy}
  aws_oam_sink_policy: {policy: *policy}
  aws_opensearch_domain: {access_policies: *inner}
  aws_opensearch_domain_policy: {access_policies: *policy}
  aws_organizations_resource_policy: {content: *policy}
  aws_prometheus_resource_policy: {policy_document: *policy}
  aws_redshift_resource_policy: {policy: *policy}
  aws_redshiftserverless_resource_policy: {policy: *policy}
  aws_s3_access_point: {policy: {<<: *inner, own_type: aws_s3control_access_point_policy}}
  aws_s3_bucket: {policy: {<<: *inner, own_type: aws_s3_bucket_policy}}
  aws_s3_bucket_policy: {policy: *policy}
  aws_s3control_access_grants_instance_resource_policy: {policy: *policy}
  aws_s3control_access_point_policy: {policy: *policy}
  aws_s3control_bucket_policy: {policy: *policy}
  aws_s3control_multi_region_access_point_policy: {"details[0].policy": *inner}  # its delete does nothing
  aws_s3control_object_lambda_access_point_policy: {policy: *policy}
  aws_s3files_file_system_policy: {policy: *policy}
  aws_s3tables_table_bucket_policy: {resource_policy: *policy}
  aws_s3tables_table_policy: {resource_policy: *policy}
  aws_s3vectors_vector_bucket_policy: {policy: *policy}
  aws_sagemaker_model_package_group_policy: {resource_policy: *policy}
  aws_schemas_registry_policy: {policy: *policy}
  aws_secretsmanager_secret: {policy: {<<: *inner, own_type: aws_secretsmanager_secret_policy}}
  aws_secretsmanager_secret_policy: {policy: *policy}
  aws_ses_identity_policy: {policy: *policy}
  aws_sesv2_email_identity_policy: {policy: *policy}
  aws_sns_topic: {policy: {<<: *inner, own_type: aws_sns_topic_policy}}
  aws_sns_topic_policy: {policy: *policy}
  aws_sqs_queue: {policy: {<<: *inner, own_type: aws_sqs_queue_policy}}
  aws_sqs_queue_policy: {policy: *policy}
  aws_vpclattice_auth_policy: {policy: *policy}
  aws_vpclattice_resource_policy: {policy: *policy}
  aws_xray_resource_policy: {policy_document: *policy}
  # A VPC endpoint's policy is left out: it begins by allowing everything, so a statement beside that would limit nothing.

  aws_s3_bucket_lifecycle_configuration: {rule: {codec: list, key: [id], whole_object: true}}
  aws_s3_bucket_cors_configuration: {cors_rule: {codec: list, key: [id], whole_object: true}}
  aws_s3control_bucket_lifecycle_configuration: {rule: {codec: list, key: [id], whole_object: true}}
  aws_dynamodb_table:
    global_secondary_index:
      codec: list
      key: [name]
      filled: [hash_key, key_schema, on_demand_throughput, range_key, read_capacity, warm_throughput, write_capacity]
    local_secondary_index: {codec: list, key: [name]}
    attribute: {codec: list, key: [name], follows: [global_secondary_index, hash_key, local_secondary_index, range_key]}
  aws_route53_record: {records: {<<: *txt, when: {type: TXT}}}

  "google_*_iam_policy":
    policy_data: {codec: json, at: bindings, key: [role, members, condition], split: members, frame: [etag, version], whole_object: true}
  "google_*": {annotations: {codec: map, live: effective_annotations}}
  google_dns_record_set: {rrdatas: {<<: *txt, when: {type: TXT}}}
  google_storage_bucket:
    cors: {codec: list}
    lifecycle_rule:
      codec: list
      unset:
        with_state: ANY
        send_age_if_zero: true
        send_days_since_custom_time_if_zero: true
        send_days_since_noncurrent_time_if_zero: true
        send_num_newer_versions_if_zero: true

  azurerm_dns_txt_record: {record: {<<: *txt, key: [value]}}
  azurerm_private_dns_txt_record: {record: {<<: *txt, key: [value]}}

  ConfigMap kube-system/aws-auth:
    data.mapRoles: {codec: yaml, key: [rolearn, roleARN]}
    data.mapUsers: {codec: yaml, key: [userarn, userARN]}
    data.mapAccounts: {codec: yaml}
