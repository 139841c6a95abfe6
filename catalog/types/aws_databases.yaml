aws_db_instance:
  keys:
    - {fields: [identifier], import: "{identifier}"}
  check_id: true
  arn_type: rds:db
  holds_data: true
  compare: {engine_version: version, identifier: any_case, engine: any_case}
  unreadable: [password, manage_master_user_password, master_user_secret_kms_key_id]
  create_only: [identifier_prefix, snapshot_identifier, restore_to_point_in_time, s3_import]
  options:
    - allow_major_version_upgrade
    - blue_green_update
    - delete_automated_backups
    - final_snapshot_identifier
    - skip_final_snapshot
    - upgrade_storage_config
  on_delete: {skip_final_snapshot: false, final_snapshot_identifier: "{identifier}-final-{@token}"}
  pending: unless apply_immediately is set, most changes wait for the maintenance window
  ready: {status: [available, backing-up, storage-optimization]}
