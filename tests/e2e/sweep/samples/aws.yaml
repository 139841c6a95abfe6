# One declaration for each type. tests/e2e/sweep/declarations.py fills in the required fields that are left out.
# $N is a name and $I a digit that differ between the copies. ${TYPE.FIELD} is of the same copy's object of that type.

.policy: &policy '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}'
.resource_policy: &resource_policy '{"Version":"2012-10-17","Statement":[{"Sid":"a","Effect":"Allow","Principal":{"AWS":"arn:aws:iam::123456789012:root"},"Action":"*","Resource":"*"}]}'
.named: &named {Name: $N}

aws_acm_certificate: {domain_name: $N.example.com, validation_method: DNS}
aws_acmpca_certificate_authority: {type: ROOT, certificate_authority_configuration: {key_algorithm: RSA_2048, signing_algorithm: SHA256WITHRSA, subject: {common_name: $N.example.com}}, tags: *named}
aws_ami: {root_device_name: /dev/sda1}
aws_api_gateway_api_key: {}
aws_api_gateway_authorizer: {name: main, type: COGNITO_USER_POOLS, provider_arns: ["${aws_cognito_user_pool.arn}"]}
aws_api_gateway_base_path_mapping: {api_id: "${aws_api_gateway_rest_api.id}", domain_name: "${aws_api_gateway_domain_name.domain_name}", base_path: shop}
aws_api_gateway_deployment: {rest_api_id: "${aws_api_gateway_integration.rest_api_id}"}
aws_api_gateway_domain_name: {domain_name: $N.example.com}
aws_api_gateway_gateway_response: {response_type: UNAUTHORIZED, status_code: "401"}
aws_api_gateway_integration: {resource_id: "${aws_api_gateway_method.resource_id}", http_method: GET, type: MOCK}
aws_api_gateway_integration_response: {resource_id: "${aws_api_gateway_integration.resource_id}", http_method: GET, status_code: "200"}
aws_api_gateway_method: {resource_id: "${aws_api_gateway_resource.id}", http_method: GET, authorization: NONE}
aws_api_gateway_method_response: {resource_id: "${aws_api_gateway_method.resource_id}", http_method: GET, status_code: "200"}
aws_api_gateway_method_settings: {stage_name: "${aws_api_gateway_stage.stage_name}", method_path: "*/*", settings: {metrics_enabled: true}}
aws_api_gateway_model: {name: Order, content_type: application/json, schema: '{"type":"object"}'}
aws_api_gateway_request_validator: {name: body}
aws_api_gateway_resource: {parent_id: "${aws_api_gateway_rest_api.root_resource_id}", path_part: orders}
aws_api_gateway_rest_api: {}
aws_api_gateway_stage: {stage_name: live, deployment_id: "${aws_api_gateway_deployment.id}"}
aws_api_gateway_usage_plan: {}
aws_api_gateway_usage_plan_key: {key_id: "${aws_api_gateway_api_key.id}", key_type: API_KEY, usage_plan_id: "${aws_api_gateway_usage_plan.id}"}
aws_api_gateway_vpc_link: {target_arns: ["arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/a/$I"]}
aws_apigatewayv2_api: {protocol_type: HTTP}
aws_apigatewayv2_api_mapping: {domain_name: "${aws_apigatewayv2_domain_name.id}", stage: "${aws_apigatewayv2_stage.name}"}
aws_apigatewayv2_authorizer: {name: jwt, authorizer_type: JWT, identity_sources: [$request.header.A], jwt_configuration: {audience: [a], issuer: "https://issuer.example"}}
aws_apigatewayv2_domain_name: {domain_name: $N.example.org, domain_name_configuration: {certificate_arn: "arn:aws:acm:us-east-1:123456789012:certificate/$I", endpoint_type: REGIONAL, security_policy: TLS_1_2}}
aws_apigatewayv2_integration: {integration_type: HTTP_PROXY, integration_method: GET, integration_uri: "https://example.com/"}
aws_apigatewayv2_integration_response: {integration_id: "${aws_apigatewayv2_integration.id}", integration_response_key: /200/}
aws_apigatewayv2_model: {name: Order, content_type: application/json, schema: '{"type":"object"}'}
aws_apigatewayv2_route: {route_key: GET /, target: "integrations/${aws_apigatewayv2_integration.id}", authorization_type: JWT, authorizer_id: "${aws_apigatewayv2_authorizer.id}"}
aws_apigatewayv2_route_response: {route_id: "${aws_apigatewayv2_route.id}", route_response_key: $default}
aws_apigatewayv2_stage: {name: live}
aws_apigatewayv2_vpc_link: {security_group_ids: ["${aws_security_group.id}"], tags: {team: a}}
aws_appautoscaling_policy: {name: $N, policy_type: TargetTrackingScaling, service_namespace: dynamodb, resource_id: "${aws_appautoscaling_target.resource_id}", scalable_dimension: "dynamodb:table:ReadCapacityUnits", target_tracking_scaling_policy_configuration: {target_value: 70, predefined_metric_specification: {predefined_metric_type: DynamoDBReadCapacityUtilization}}}
aws_appautoscaling_scheduled_action: {name: $N, service_namespace: dynamodb, resource_id: "${aws_appautoscaling_target.resource_id}", scalable_dimension: "dynamodb:table:ReadCapacityUnits", schedule: rate(1 day), scalable_target_action: {min_capacity: "1", max_capacity: "2"}}
aws_appautoscaling_target: {service_namespace: dynamodb, resource_id: table/$N, scalable_dimension: "dynamodb:table:ReadCapacityUnits", min_capacity: 1, max_capacity: 5}
aws_appconfig_application: {}
aws_appconfig_configuration_profile: {application_id: "${aws_appconfig_application.id}", name: main, location_uri: hosted}
aws_appmesh_mesh: {}
aws_appsync_api_key: {api_id: "${aws_appsync_graphql_api.id}", description: web}
aws_appsync_graphql_api: {authentication_type: API_KEY, tags: {team: a}}
aws_athena_data_catalog: {type: GLUE, parameters: {catalog-id: "123456789012"}}
aws_athena_named_query: {database: sales, query: select 1}
aws_athena_workgroup: {}
aws_autoscaling_group: {name: $N, min_size: 0, max_size: 1, availability_zones: [us-east-1a], launch_template: {id: "${aws_launch_template.id}"}, wait_for_capacity_timeout: "0"}
aws_autoscaling_group_tag: {tag: {key: tier, value: web, propagate_at_launch: true}}
aws_autoscaling_lifecycle_hook: {name: drain, lifecycle_transition: "autoscaling:EC2_INSTANCE_TERMINATING"}
aws_autoscaling_policy: {adjustment_type: ChangeInCapacity, scaling_adjustment: 1}
aws_autoscaling_schedule: {scheduled_action_name: $N, min_size: 0, max_size: 1, desired_capacity: 0, recurrence: 0 0 * * *}
aws_backup_plan: {rule: [{rule_name: daily, target_vault_name: "${aws_backup_vault.name}"}], tags: {team: a}}
aws_backup_vault: {}
aws_batch_compute_environment: {name: $N, type: UNMANAGED, service_role: "${aws_iam_role.arn}"}
aws_batch_job_definition: {type: container, container_properties: '{"image":"a","memory":128,"vcpus":1}'}
aws_batch_job_queue: {priority: 1, state: ENABLED, compute_environment_order: [{order: 1, compute_environment: "${aws_batch_compute_environment.arn}"}]}
aws_budgets_budget: {name: $N, budget_type: COST, time_unit: MONTHLY, limit_amount: "10.0", limit_unit: USD}
aws_cloudformation_stack: {template_body: '{"Resources":{"T":{"Type":"AWS::SNS::Topic"}}}'}
aws_cloudfront_distribution:
  enabled: true
  comment: $N
  aliases: [$N.example.com]
  wait_for_deployment: false
  origin: [{origin_id: a, domain_name: $N.s3.amazonaws.com}]
  default_cache_behavior: {allowed_methods: [GET, HEAD], cached_methods: [GET, HEAD], target_origin_id: a, viewer_protocol_policy: allow-all, forwarded_values: {query_string: false, cookies: {forward: none}}}
  restrictions: {geo_restriction: {restriction_type: none}}
  viewer_certificate: {cloudfront_default_certificate: true}
  tags: *named
aws_cloudfront_key_group: {items: ["${aws_cloudfront_public_key.id}"]}
aws_cloudfront_origin_access_control: {origin_access_control_origin_type: s3, signing_behavior: always, signing_protocol: sigv4}
aws_cloudfront_public_key: {name: $N, encoded_key: key}
aws_cloudtrail: {s3_bucket_name: "${aws_s3_bucket.id}"}
aws_cloudwatch_dashboard: {dashboard_body: '{"widgets":[]}'}
aws_cloudwatch_event_api_destination: {connection_arn: "${aws_cloudwatch_event_connection.arn}", http_method: GET, invocation_endpoint: "https://example.com/"}
aws_cloudwatch_event_archive: {event_source_arn: "${aws_cloudwatch_event_bus.arn}"}
aws_cloudwatch_event_bus: {}
aws_cloudwatch_event_bus_policy: {event_bus_name: "${aws_cloudwatch_event_bus.name}", policy: *resource_policy}
aws_cloudwatch_event_connection: {authorization_type: API_KEY, auth_parameters: {api_key: {key: k, value: sweep-secret}}}
aws_cloudwatch_event_rule: {name: $N, schedule_expression: rate(1 hour)}
aws_cloudwatch_event_target: {rule: "${aws_cloudwatch_event_rule.name}", arn: "arn:aws:sqs:us-east-1:123456789012:jobs"}
aws_cloudwatch_log_delivery: {delivery_source_name: "${aws_cloudwatch_log_delivery_source.name}", delivery_destination_arn: "${aws_cloudwatch_log_delivery_destination.arn}", tags: {team: a}}
aws_cloudwatch_log_delivery_destination: {delivery_destination_configuration: [{destination_resource_arn: "${aws_cloudwatch_log_group.arn}"}]}
aws_cloudwatch_log_delivery_source: {log_type: ACCESS_LOGS, resource_arn: "arn:aws:cloudfront::123456789012:distribution/E$I"}
aws_cloudwatch_log_destination: {target_arn: "${aws_kinesis_stream.arn}"}
aws_cloudwatch_log_destination_policy: {destination_name: "${aws_cloudwatch_log_destination.name}", access_policy: *resource_policy}
aws_cloudwatch_log_group: {name: $N}
aws_cloudwatch_log_metric_filter: {name: errors, pattern: E, metric_transformation: {name: n, namespace: app, value: "1"}}
aws_cloudwatch_log_resource_policy: {policy_name: $N, policy_document: *resource_policy}
aws_cloudwatch_log_stream: {name: web}
aws_cloudwatch_log_subscription_filter: {name: all, filter_pattern: E, destination_arn: "${aws_kinesis_stream.arn}"}
aws_cloudwatch_metric_alarm: {comparison_operator: GreaterThanThreshold, evaluation_periods: 1, metric_name: a, namespace: app, period: 60, statistic: Sum, threshold: 1}
aws_codebuild_project: {service_role: "arn:aws:iam::123456789012:role/service-role/build", artifacts: {type: NO_ARTIFACTS}, source: {type: S3, location: a/b.zip}, environment: {compute_type: BUILD_GENERAL1_SMALL, image: a, type: LINUX_CONTAINER}}
aws_codecommit_repository: {}
aws_codedeploy_app: {}
aws_codepipeline:
  artifact_store: [{type: S3, location: a}]
  stage:
    - {name: get, action: [{name: get, category: Source, owner: AWS, provider: S3, version: "1"}]}
    - {name: ask, action: [{name: ask, category: Approval, owner: AWS, provider: Manual, version: "1"}]}
aws_cognito_identity_pool: {}
aws_cognito_identity_pool_roles_attachment: {identity_pool_id: "${aws_cognito_identity_pool.id}", roles: {authenticated: "${aws_iam_role.arn}"}}
aws_cognito_identity_provider: {provider_name: Google, provider_type: Google, provider_details: {client_id: a, authorize_scopes: email}}
aws_cognito_resource_server: {identifier: orders, name: Orders}
aws_cognito_user: {username: ann}
aws_cognito_user_group: {name: staff}
aws_cognito_user_in_group: {group_name: "${aws_cognito_user_group.name}", username: "${aws_cognito_user.username}"}
aws_cognito_user_pool: {}
aws_cognito_user_pool_client: {name: web}
aws_cognito_user_pool_domain: {domain: $N}
aws_config_config_rule: {source: {owner: AWS, source_identifier: S3_BUCKET_VERSIONING_ENABLED}}
aws_customer_gateway: {type: ipsec.1, ip_address: 203.0.113.$I, bgp_asn: "65000"}
aws_datapipeline_pipeline: {tags: {team: a}}
aws_datasync_location_s3: {s3_bucket_arn: "${aws_s3_bucket.arn}", subdirectory: /in/, s3_config: {bucket_access_role_arn: "${aws_iam_role.arn}"}}
aws_db_event_subscription: {name: $N, sns_topic: "${aws_sns_topic.arn}"}
aws_db_option_group: {name: $N, engine_name: mysql, major_engine_version: "8.0"}
aws_db_parameter_group: {name: $N, family: postgres15}
aws_db_proxy: {engine_family: POSTGRESQL, vpc_subnet_ids: ["${aws_subnet.id}"], auth: [{auth_scheme: SECRETS, secret_arn: "${aws_secretsmanager_secret.arn}"}]}
aws_db_subnet_group: {name: $N}
aws_dms_endpoint: {endpoint_type: source, engine_name: mysql, server_name: db, port: 3306, username: app, password: sweep-secret}
aws_docdb_subnet_group: {name: $N-documents}
aws_dsql_cluster: {tags: *named}
aws_dx_connection: {bandwidth: 1Gbps, location: EqDC2}
aws_dynamodb_resource_policy: {resource_arn: "${aws_dynamodb_table.arn}", policy: *resource_policy}
aws_dynamodb_table: {billing_mode: PAY_PER_REQUEST, hash_key: k, attribute: [{name: k, type: S}]}
aws_dynamodb_table_item: {table_name: "${aws_dynamodb_table.name}", hash_key: k, item: '{"k":{"S":"a"}}'}
aws_ebs_snapshot: {volume_id: "${aws_ebs_volume.id}", tags: *named}
aws_ebs_volume: {availability_zone: us-east-1a, size: 1, tags: *named}
aws_ec2_carrier_gateway: {}
aws_ec2_host: {availability_zone: us-east-1a, instance_type: c5.large, tags: *named}
aws_ec2_managed_prefix_list: {address_family: IPv4, max_entries: 5}
aws_ec2_managed_prefix_list_entry: {prefix_list_id: "${aws_ec2_managed_prefix_list.id}", cidr: 10.9.0.0/16}
aws_ec2_tag: {resource_id: "${aws_subnet.id}", key: tier, value: web}
aws_ec2_transit_gateway: {tags: *named}
aws_ec2_transit_gateway_peering_attachment: {transit_gateway_id: "${aws_ec2_transit_gateway.id}", peer_region: us-west-2, peer_transit_gateway_id: tgw-0000000$I}
aws_ec2_transit_gateway_route: {destination_cidr_block: 10.9.0.0/16, blackhole: true}
aws_ec2_transit_gateway_route_table: {transit_gateway_id: "${aws_ec2_transit_gateway.id}", tags: *named}
aws_ecr_lifecycle_policy: {repository: "${aws_ecr_repository.name}", policy: '{"rules":[{"rulePriority":1,"selection":{"tagStatus":"any","countType":"imageCountMoreThan","countNumber":5},"action":{"type":"expire"}}]}'}
aws_ecr_repository: {}
aws_ecr_repository_policy: {repository: "${aws_ecr_repository.name}", policy: *resource_policy}
aws_ecs_capacity_provider: {auto_scaling_group_provider: {auto_scaling_group_arn: "${aws_autoscaling_group.arn}"}}
aws_ecs_cluster: {tags: {team: a}}  # moto's tagging API fails while one has none
aws_ecs_cluster_capacity_providers: {cluster_name: "${aws_ecs_cluster.name}", capacity_providers: [FARGATE]}
aws_ecs_service: {network_configuration: {subnets: ["${aws_subnet.id}"], security_groups: ["${aws_security_group.id}"]}, cluster: "${aws_ecs_cluster.name}", task_definition: "${aws_ecs_task_definition.arn}"}
aws_ecs_task_definition: {family: $N, container_definitions: '[{"name":"app","image":"app:1","memory":128}]'}
aws_efs_access_point: {root_directory: {path: /app}}
aws_efs_backup_policy: {backup_policy: {status: ENABLED}}
aws_efs_file_system: {tags: *named}
aws_efs_file_system_policy: {policy: *resource_policy}
aws_efs_mount_target: {}
aws_egress_only_internet_gateway: {tags: *named}
aws_eip: {domain: vpc, tags: *named}
aws_eip_association: {allocation_id: "${aws_eip.id}", network_interface_id: "${aws_network_interface.id}"}
aws_eks_cluster: {vpc_config: {subnet_ids: ["${aws_subnet.id}"]}}
aws_elastic_beanstalk_application: {}
aws_elasticache_cluster: {engine: memcached, node_type: cache.t3.micro, num_cache_nodes: 1}
aws_elasticache_replication_group: {node_type: cache.t3.micro}
aws_elasticache_subnet_group: {}
aws_elasticache_user: {user_id: $N, user_name: app, engine: redis, access_string: on ~* +@all, no_password_required: true}
aws_emr_security_configuration: {name: $N, configuration: '{"EncryptionConfiguration":{}}'}
aws_emrserverless_application: {release_label: emr-6.6.0, type: spark}
aws_flow_log: {vpc_id: "${aws_vpc.id}", traffic_type: ALL, log_destination_type: s3, log_destination: "${aws_s3_bucket.arn}", tags: {team: a}}
aws_fsx_lustre_file_system: {storage_capacity: 1200, tags: *named}
aws_glacier_vault: {}
aws_glue_catalog_database: {}
aws_glue_catalog_table: {name: orders, database_name: "${aws_glue_catalog_database.name}"}
aws_glue_connection: {connection_type: NETWORK}
aws_glue_crawler: {database_name: "${aws_glue_catalog_database.name}", role: "${aws_iam_role.name}", s3_target: [{path: "s3://a"}]}
aws_glue_job: {command: {script_location: "s3://a/b.py"}}
aws_glue_registry: {}
aws_glue_schema: {schema_name: order, registry_arn: "${aws_glue_registry.arn}", data_format: AVRO, compatibility: NONE, schema_definition: '{"type":"record","name":"r","fields":[]}'}
aws_glue_security_configuration: {encryption_configuration: {cloudwatch_encryption: {cloudwatch_encryption_mode: DISABLED}, job_bookmarks_encryption: {job_bookmarks_encryption_mode: DISABLED}, s3_encryption: {s3_encryption_mode: DISABLED}}}
aws_glue_trigger: {type: ON_DEMAND, actions: [{job_name: "${aws_glue_job.name}"}]}
aws_glue_workflow: {name: $N}
aws_iam_access_key: {user: "${aws_iam_user.name}"}
aws_iam_group: {}
aws_iam_group.second: {name: $N-second}
aws_iam_group_membership: {group: "${aws_iam_group.name}", users: ["${aws_iam_user.name}"]}
aws_iam_group_policy: {name: read, group: "${aws_iam_group.name}"}
aws_iam_group_policy_attachment: {group: "${aws_iam_group.name}"}
aws_iam_instance_profile: {name: $N, role: "${aws_iam_role.name}"}
aws_iam_openid_connect_provider: {url: "https://$N.example.com", client_id_list: [a], thumbprint_list: ["0000000000000000000000000000000000000000"]}
aws_iam_policy: {name: $N}
aws_iam_role: {name: $N, assume_role_policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"lambda.amazonaws.com"},"Action":"sts:AssumeRole"}]}'}
aws_iam_role_policy: {name: read, role: "${aws_iam_role.name}"}
aws_iam_role_policy_attachment: {role: "${aws_iam_role.name}"}
aws_iam_service_linked_role: {aws_service_name: autoscaling.amazonaws.com, custom_suffix: $N}
aws_iam_user: {}
aws_iam_user_group_membership: {user: "${aws_iam_user.name}", groups: ["${aws_iam_group.second.name}"]}
aws_iam_user_login_profile: {user: "${aws_iam_user.name}"}
aws_iam_user_policy: {name: read, user: "${aws_iam_user.name}"}
aws_iam_user_policy_attachment: {user: "${aws_iam_user.name}"}
aws_iam_user_ssh_key: {username: "${aws_iam_user.name}", encoding: SSH, public_key: ssh-rsa AAAA$I}
aws_iam_virtual_mfa_device: {}
aws_identitystore_group: {identity_store_id: d-1234567890, display_name: $N}
aws_identitystore_group_membership: {identity_store_id: d-1234567890, group_id: "${aws_identitystore_group.group_id}", member_id: "${aws_identitystore_user.user_id}"}
aws_identitystore_user: {identity_store_id: d-1234567890, name: {given_name: A, family_name: B}}
aws_instance: {ami: ami-12c6146b, instance_type: t3.micro, subnet_id: "${aws_subnet.id}", tags: *named}
aws_internet_gateway: {vpc_id: "${aws_vpc.id}"}
aws_iot_policy: {}
aws_iot_thing: {}
aws_iot_thing_group: {}
aws_iot_thing_type: {}
aws_iot_topic_rule: {enabled: true, sql: "SELECT * FROM 'a'", sql_version: "2016-03-23"}
aws_key_pair: {key_name: $N, public_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl}
aws_kinesis_firehose_delivery_stream: {destination: extended_s3, extended_s3_configuration: {role_arn: "${aws_iam_role.arn}", bucket_arn: "${aws_s3_bucket.arn}"}}
aws_kinesis_stream: {shard_count: 1}
aws_kinesis_stream_consumer: {stream_arn: "${aws_kinesis_stream.arn}"}
aws_kinesis_video_stream: {}
aws_kms_alias: {name: alias/$N, target_key_id: "${aws_kms_key.id}"}
aws_kms_external_key: {description: $N, tags: {Name: $N-external}}
aws_kms_grant: {name: app, key_id: "${aws_kms_key.id}", grantee_principal: "${aws_iam_role.arn}", operations: [Encrypt]}
aws_kms_key: {tags: *named}
aws_kms_key_policy: {key_id: "${aws_kms_key.id}", policy: *resource_policy}
aws_lambda_alias: {name: live, function_version: $LATEST}
aws_lambda_event_source_mapping: {event_source_arn: "${aws_kinesis_stream.arn}", starting_position: LATEST}
aws_lambda_function: {function_name: $N, role: "${aws_iam_role.arn}", runtime: python3.12, handler: main.run, filename: code.zip}
aws_lambda_function_event_invoke_config: {maximum_retry_attempts: 1}
aws_lambda_function_url: {authorization_type: NONE}
aws_lambda_layer_version: {layer_name: $N, filename: code.zip}
aws_lambda_layer_version_permission: {layer_name: "${aws_lambda_layer_version.layer_name}", version_number: 1, action: "lambda:GetLayerVersion", principal: "*"}
aws_lambda_permission: {statement_id: sns, action: "lambda:InvokeFunction", principal: sns.amazonaws.com}
aws_launch_configuration: {name: $N, image_id: ami-12c6146b, instance_type: t3.micro}
aws_launch_template: {name: $N, image_id: ami-12c6146b, instance_type: t3.micro}
aws_lb: {name: $N, load_balancer_type: network, subnets: ["${aws_subnet.id}"]}
aws_lb_target_group: {name: $N, port: 80, protocol: HTTP, vpc_id: "${aws_vpc.id}"}
aws_memorydb_subnet_group: {name: $N}
aws_mq_broker: {engine_type: ActiveMQ, engine_version: "5.17.6", host_instance_type: mq.t3.micro, user: [{username: app, password: sweep-secret-long}]}
aws_mq_configuration: {engine_type: ActiveMQ, engine_version: "5.17.6", data: '<broker xmlns="http://activemq.apache.org/schema/core"></broker>', tags: {team: a}}
aws_msk_cluster: {kafka_version: 3.5.1, number_of_broker_nodes: 1, broker_node_group_info: {instance_type: kafka.t3.small, client_subnets: ["${aws_subnet.id}"], security_groups: ["${aws_security_group.id}"]}}
aws_neptune_subnet_group: {name: $N-graph}
aws_network_acl: {tags: *named}
aws_network_acl_association: {subnet_id: "${aws_subnet.second.id}"}
aws_network_acl_rule: {rule_number: 10, protocol: tcp, rule_action: allow, cidr_block: 10.9.0.0/16, from_port: 80, to_port: 80}
aws_network_interface: {tags: *named}
aws_network_interface.untagged: {subnet_id: "${aws_subnet.second.id}", private_ips: [10.0.2.9]}
aws_networkmanager_global_network: {description: $N}
aws_opensearch_domain: {}
aws_opensearchserverless_collection: {}
aws_opensearchserverless_security_policy: {type: encryption, policy: '{"Rules":[{"ResourceType":"collection","Resource":["collection/$N"]}],"AWSOwnedKey":true}'}
aws_pinpoint_app: {name: $N}
aws_pipes_pipe: {name: $N, source: "${aws_sqs_queue.arn}", target: "${aws_sns_topic.arn}"}
aws_prometheus_rule_group_namespace: {workspace_id: "${aws_prometheus_workspace.id}", data: "groups: []"}
aws_prometheus_workspace: {alias: $N}
aws_ram_resource_share: {}
aws_rds_cluster_parameter_group: {name: $N, family: aurora-postgresql15}
aws_rds_global_cluster: {engine: aurora-postgresql}
aws_redshift_cluster: {node_type: ra3.large, master_username: app, master_password: Sweep-secret1, skip_final_snapshot: true}
aws_redshift_parameter_group: {family: redshift-1.0}
aws_redshift_subnet_group: {}
aws_resourcegroups_group: {resource_query: {query: '{"ResourceTypeFilters":["AWS::AllSupported"],"TagFilters":[{"Key":"a","Values":["b"]}]}'}}
aws_route: {destination_cidr_block: 0.0.0.0/0, gateway_id: "${aws_internet_gateway.id}"}
aws_route.ipv6: {destination_ipv6_cidr_block: "::/0", egress_only_gateway_id: "${aws_egress_only_internet_gateway.id}"}
aws_route53_delegation_set: {reference_name: $N}
aws_route53_health_check: {type: HTTP, fqdn: $N.example.com, port: 80, tags: *named}
aws_route53_health_check.untagged: {type: TCP, ip_address: 192.0.2.$I, port: 22}
aws_route53_query_log: {cloudwatch_log_group_arn: "${aws_cloudwatch_log_group.arn}"}
aws_route53_record: {name: "www.${aws_route53_zone.name}", type: A, ttl: 60, records: [192.0.2.1]}
aws_route53_resolver_endpoint: {name: $N, direction: INBOUND, security_group_ids: ["${aws_security_group.id}"], ip_address: [{subnet_id: "${aws_subnet.id}"}, {subnet_id: "${aws_subnet.second.id}"}]}
aws_route53_resolver_query_log_config: {destination_arn: "${aws_s3_bucket.arn}"}
aws_route53_resolver_rule: {name: $N, domain_name: $N.example.net, rule_type: SYSTEM}
aws_route53_resolver_rule_association: {resolver_rule_id: "${aws_route53_resolver_rule.id}"}
aws_route53_zone: {name: $N.example.com}
aws_route_table: {tags: *named}
aws_route_table_association: {subnet_id: "${aws_subnet.id}"}
aws_s3_access_point: {}
aws_s3_bucket: {bucket: $N}
aws_s3_bucket_acl: {acl: private}
aws_s3_bucket_cors_configuration: {cors_rule: [{allowed_methods: [GET], allowed_origins: ["*"]}]}
aws_s3_bucket_inventory: {name: daily, included_object_versions: All, schedule: {frequency: Daily}, destination: {bucket: {format: CSV, bucket_arn: "${aws_s3_bucket.arn}"}}}
aws_s3_bucket_ownership_controls: {rule: {object_ownership: BucketOwnerPreferred}}
aws_s3_bucket_public_access_block: {block_public_acls: true}
aws_s3_bucket_server_side_encryption_configuration: {rule: [{apply_server_side_encryption_by_default: {sse_algorithm: AES256}}]}
aws_s3_bucket_website_configuration: {index_document: {suffix: index.html}}
aws_s3_object: {key: index.html, content: hello}
aws_s3tables_namespace: {namespace: sales, table_bucket_arn: "${aws_s3tables_table_bucket.arn}"}
aws_s3tables_table_bucket: {}
aws_sagemaker_model: {name: $N, primary_container: {image: a}}
aws_sagemaker_notebook_instance: {instance_type: ml.t3.medium}
aws_scheduler_schedule: {name: $N, schedule_expression: rate(1 hour), flexible_time_window: {mode: "OFF"}, target: {arn: "arn:aws:sqs:us-east-1:123456789012:jobs", role_arn: "${aws_iam_role.arn}"}}
aws_scheduler_schedule_group: {name: $N}
aws_secretsmanager_secret: {name: $N}
aws_secretsmanager_secret_policy: {secret_arn: "${aws_secretsmanager_secret.arn}", policy: *resource_policy}
aws_secretsmanager_secret_rotation: {secret_id: "${aws_secretsmanager_secret.id}", rotate_immediately: false, rotation_rules: {automatically_after_days: 30}}
aws_secretsmanager_secret_version: {secret_id: "${aws_secretsmanager_secret.id}", secret_string: sweep-secret}
aws_security_group: {name: web, vpc_id: "${aws_vpc.id}"}
aws_security_group_rule: {type: egress, protocol: tcp, from_port: 80, to_port: 80, cidr_blocks: [10.9.0.0/16]}
aws_service_discovery_http_namespace: {}
aws_service_discovery_private_dns_namespace: {name: $N.internal, vpc: "${aws_vpc.id}"}
aws_service_discovery_public_dns_namespace: {name: $N.example.io}
aws_service_discovery_service: {namespace_id: "${aws_service_discovery_http_namespace.id}"}
aws_servicecatalog_portfolio: {}
aws_ses_configuration_set: {}
aws_ses_domain_dkim: {domain: "${aws_ses_domain_identity.domain}"}
aws_ses_domain_identity: {domain: $N.example.com}
aws_ses_domain_mail_from: {domain: "${aws_ses_domain_identity.domain}", mail_from_domain: mail.$N.example.com}
aws_ses_email_identity: {email: $N@example.com}
aws_ses_receipt_rule: {name: all, rule_set_name: "${aws_ses_receipt_rule_set.rule_set_name}"}
aws_ses_receipt_rule_set: {rule_set_name: $N}
aws_ses_template: {subject: a, text: b}
aws_sesv2_configuration_set: {configuration_set_name: $N-2}
aws_sesv2_email_identity: {email_identity: $N.example.org}
aws_sfn_activity: {}
aws_sfn_state_machine: {name: $N, definition: '{"StartAt":"a","States":{"a":{"Type":"Succeed"}}}'}
aws_shield_protection: {resource_arn: "arn:aws:cloudfront::123456789012:distribution/E$I"}
aws_signer_signing_profile: {name: $N, platform_id: AWSLambda-SHA384-ECDSA}
aws_sns_platform_application: {platform: GCM, platform_credential: sweep-secret}
aws_sns_topic: {name: $N}
aws_sns_topic_subscription: {topic_arn: "${aws_sns_topic.arn}", protocol: sqs, endpoint: "arn:aws:sqs:us-east-1:123456789012:jobs"}
aws_spot_instance_request: {ami: ami-12c6146b, instance_type: t3.micro, tags: {Name: $N-spot}}
aws_sqs_queue: {name: $N}
aws_sqs_queue.dead: {name: $N-dead}
aws_sqs_queue_redrive_allow_policy: {queue_url: "${aws_sqs_queue.dead.id}", redrive_allow_policy: '{"redrivePermission":"allowAll"}'}
aws_sqs_queue_redrive_policy: {queue_url: "${aws_sqs_queue.id}", redrive_policy: '{"deadLetterTargetArn":"${aws_sqs_queue.dead.arn}","maxReceiveCount":4}'}
aws_ssm_document: {document_type: Command, content: '{"schemaVersion":"2.2","description":"a","mainSteps":[]}'}
aws_ssm_maintenance_window: {schedule: rate(1 day), duration: 2, cutoff: 1}
aws_ssm_maintenance_window_target: {window_id: "${aws_ssm_maintenance_window.id}", resource_type: INSTANCE, targets: [{key: "tag:tier", values: [web]}]}
aws_ssm_parameter: {type: String, value: sweep-secret}
aws_ssm_patch_baseline: {}
aws_ssoadmin_permission_set: {instance_arn: "arn:aws:sso:::instance/ssoins-1234567890abcdef"}
aws_subnet: {cidr_block: 10.0.1.0/24, availability_zone: us-east-1a}
aws_subnet.second: {cidr_block: 10.0.2.0/24, availability_zone: us-east-1b}
aws_swf_domain: {name: $N, workflow_execution_retention_period_in_days: "1"}
aws_timestreamwrite_database: {database_name: $N}
aws_timestreamwrite_table: {database_name: "${aws_timestreamwrite_database.database_name}"}
aws_transfer_server: {tags: *named}
aws_volume_attachment: {device_name: /dev/sdh, volume_id: "${aws_ebs_volume.id}", instance_id: "${aws_instance.id}"}
aws_vpc: {cidr_block: 10.0.0.0/16, tags: *named}
aws_vpc_dhcp_options: {domain_name: a.internal, tags: *named}
aws_vpc_endpoint: {service_name: com.amazonaws.us-east-1.s3}
aws_vpc_endpoint_service: {acceptance_required: false, network_load_balancer_arns: ["${aws_lb.arn}"]}
aws_vpc_security_group_ingress_rule: {ip_protocol: tcp, from_port: 443, to_port: 443, cidr_ipv4: 10.9.0.0/16}
aws_vpclattice_service: {}
aws_vpclattice_service_network: {}
aws_vpn_connection: {type: ipsec.1, customer_gateway_id: "${aws_customer_gateway.id}", vpn_gateway_id: "${aws_vpn_gateway.id}"}
aws_vpn_gateway: {tags: *named}
aws_vpn_gateway_attachment: {vpn_gateway_id: "${aws_vpn_gateway.id}"}
aws_vpn_gateway_route_propagation: {vpn_gateway_id: "${aws_vpn_gateway_attachment.vpn_gateway_id}"}
aws_wafv2_ip_set: {name: $N, scope: REGIONAL, ip_address_version: IPV4, addresses: [192.0.2.0/24]}
aws_wafv2_regex_pattern_set: {name: $N, scope: REGIONAL}
aws_wafv2_rule_group: {name: $N, scope: REGIONAL, capacity: 2, visibility_config: &unseen {cloudwatch_metrics_enabled: false, metric_name: a, sampled_requests_enabled: false}}
aws_wafv2_web_acl: {name: $N, scope: REGIONAL, default_action: {allow: {}}, visibility_config: *unseen}
aws_wafv2_web_acl_logging_configuration: {resource_arn: "${aws_wafv2_web_acl.arn}", log_destination_configs: ["${aws_s3_bucket.arn}"]}
aws_xray_group: {filter_expression: responsetime > 5}

# For a required field of that name which a sample leaves out.
.usual:
  api_id: ${aws_apigatewayv2_api.id}
  autoscaling_group_name: ${aws_autoscaling_group.name}
  bucket: ${aws_s3_bucket.id}
  execution_role_arn: ${aws_iam_role.arn}
  file_system_id: ${aws_efs_file_system.id}
  function_name: ${aws_lambda_function.function_name}
  log_group_name: ${aws_cloudwatch_log_group.name}
  network_acl_id: ${aws_network_acl.id}
  policy: *policy
  policy_arn: ${aws_iam_policy.arn}
  rest_api_id: ${aws_api_gateway_rest_api.id}
  role_arn: ${aws_iam_role.arn}
  route_table_id: ${aws_route_table.id}
  security_group_id: ${aws_security_group.id}
  service_role_arn: ${aws_iam_role.arn}
  subnet_id: ${aws_subnet.id}
  subnet_ids: ["${aws_subnet.id}"]
  transit_gateway_route_table_id: ${aws_ec2_transit_gateway_route_table.id}
  user_pool_id: ${aws_cognito_user_pool.id}
  vpc_id: ${aws_vpc.id}
  zone_id: ${aws_route53_zone.zone_id}
