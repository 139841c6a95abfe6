aws_db_instance:
  keys:
    - {fields: [identifier], import: "{identifier}"}
  check_id: true
  arn_type: rds:db
  holds_data: true
  compare: {engine_version: version, identifier: any_case, engine: any_case}
  unreadable: [password, manage_master_user_password, master_user_secret_kms_key_id]
  create_only: [identifier_prefix, snapshot_identifier, restore_to_point_in_time, s3_import]
  options: [allow_major_version_upgrade, blue_green_update, delete_automated_backups, upgrade_storage_config]
  pending: &maintenance_window unless apply_immediately is set, most changes wait for the maintenance window
  failed: {status: ["inaccessible-*", incompatible-create, incompatible-network, incompatible-restore]}
  ready: {status: [available, backing-up, storage-optimization]}

aws_rds_cluster:
  id: "{cluster_identifier}"
  uid: "{cluster_resource_id}"
  keys: [[cluster_identifier]]
  check_id: true
  arn_type: rds:cluster
  holds_data: true
  compare: {engine_version: version, cluster_identifier: any_case, engine: any_case}
  unreadable: [master_password, manage_master_user_password, master_user_secret_kms_key_id]
  create_only:
    - availability_zones  # RDS fills the list up to three
    - cluster_identifier_prefix
    - restore_to_point_in_time
    - s3_import
    - snapshot_identifier
    - source_region
  options: [allow_major_version_upgrade, db_instance_parameter_group_name, delete_automated_backups]
  entries: {iam_roles: {}}
  pending: *maintenance_window

aws_rds_cluster_instance:
  id: "{identifier}"
  uid: "{dbi_resource_id}"
  keys: [[identifier]]
  check_id: true
  arn_type: rds:db
  holds_data: true
  compare: {engine_version: version, identifier: any_case, engine: any_case}
  create_only: [identifier_prefix]
  pending: *maintenance_window

aws_db_subnet_group:
  id: "{name}"
  keys: [[name]]
  arn_type: rds:subgrp
  compare: {name: any_case}

aws_db_parameter_group: &parameter_group
  id: "{name}"
  keys: [[name]]
  arn_type: rds:pg
  entries:
    parameter: {key: [name]}
  compare: {name: any_case}
  primed: [parameter]
  unreadable: [parameter.apply_method]

aws_rds_cluster_parameter_group:
  <<: *parameter_group
  arn_type: rds:cluster-pg

aws_db_option_group:
  id: "{name}"
  keys: [[name]]
  arn_type: rds:og
  compare: {name: any_case}

aws_dynamodb_table:
  id: "{name}"
  keys: [[name]]
  arn_type: dynamodb:table
  holds_data: true
  create_only:
    - import_table
    - restore_backup_arn
    - restore_date_time
    - restore_source_name
    - restore_source_table_arn
    - restore_to_latest_time
