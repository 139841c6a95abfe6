aws_kms_key:
  id: "{key_id}"
  keys:
    - {fields: [tags.Name], falls_back: true}
    - {fields: [description], search: {list: aws_kms_key, take: "{item.id}"}, weak: true, falls_back: true}
    # The list drops a key that may not be read in full. The tagging API knows those that have had a tag.
    - fields: [description]
      search:
        - data: aws_resourcegroupstaggingapi_resources
          with: {resource_type_filters: ["kms:key"]}
          each: resource_tag_mapping_list
        - data: aws_kms_key
          with: {key_id: "{item.resource_arn}"}
          where: {description: "{description}"}
          take: "{item.id}"
          missing: [NotFoundException]
      weak: true
  renamable: [description]
  arn_type: kms:key
  holds_data: true
  options: [bypass_policy_lockout_safety_check, deletion_window_in_days]

aws_kms_alias:
  id: "{name}"
  keys: [[name]]
  compare: {target_key_id: last_part}

aws_secretsmanager_secret:
  id: "{arn}"
  keys:
    - fields: [name]
      search: {data: aws_secretsmanager_secret, with: {name: "{name}"}, take: "{item.arn}"}
    - fields: [name_prefix]
      search: {data: aws_secretsmanager_secrets, with: {filter: [{name: name, values: ["{name_prefix}"]}]}, each: arns}
      weak: true
  arn_type: secretsmanager:secret
  holds_data: true
  obstacle:  # the provider reads such a secret as absent, and only its versions can still be listed
    search: {data: aws_secretsmanager_secret_versions, with: {secret_id: "{name}"}, missing: [ResourceNotFoundException]}
    says: a secret named {name} awaits deletion, and its name cannot be used until then
    hint: bring it back with `aws secretsmanager restore-secret --secret-id {name}`, or declare another name
  options: [force_overwrite_replica_secret, recovery_window_in_days]
  on_delete: {recovery_window_in_days: 30}  # an import leaves it empty, which deletes for good

aws_ssm_parameter:
  id: "{name}"
  keys: [[name]]
  arn_type: ssm:parameter
  one_of: [[value, insecure_value, value_wo]]
  primed: [insecure_value]
  create_only: [overwrite]
