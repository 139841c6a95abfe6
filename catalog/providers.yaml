# What holds for all types of a provider. docs/adding-a-type.md explains the keys.

"*":  # for every provider, beside its own entry
  server: [addr, address, addresses, api_url, base_url, bootstrap_servers, endpoint, endpoints, host, hostname, hosts,
           organization, owner, port, server, server_addr, server_url, servers, tenant, uri, url, "*_endpoint"]
  data_endings: [_archive, _backup, _blob, _bucket, _cluster, _collection, _data_store, _database, _dataset, _datastore,
                 _db, _disk, _file_share, _file_system, _filesystem, _index, _key_ring, _keyspace, _ledger, _log_group,
                 _mount, _object, _queue, _registry, _repo, _repository, _schema, _secret, _snapshot, _stream, _table,
                 _topic, _value_store, _vault, _vhost, _volume, _volume_claim, _warehouse]
  not_data: ["*_route_table", "*_routing_table", "*_pubsub_topic", "*_pubsub_schema"]
  data_fields: [allocated_storage, "backup_retention*", "final_snapshot*", "point_in_time_recovery*", "skip_final_*",
                "snapshot_retention*", storage_encrypted]
  id_separators: ["/", ":", ".", ",", "|"]
  scopes: [bucket, cluster, database, domain, group, instance, location, namespace, network, organization, parent,
           project, qualifier, repository, role, rule, schema, scope, service, table, topic, user, username, zone]

aws:
  config: {max_retries: 3}  # the provider's own 25 would outlast any timeout; graft retries on top of these
  facts:
    account: {data: aws_caller_identity, take: "{item.account_id}"}
    dns_suffix: {data: aws_partition, take: "{item.dns_suffix}"}
    partition: {data: aws_partition, take: "{item.partition}"}
    region: {data: aws_region, take: "{item.region|item.name}"}
  known_facts:  # the provider asks STS as it starts, and puts the answer into every identity
    account: {identity: aws_iam_outbound_web_identity_federation, take: "{item.account_id}"}
  place: [account, region]
  region_field: region
  tags: tags
  all_tags: [tags_all]
  reserved_tags: ["aws:*"]
  default_tags: default_tags[0].tags
  arns_by_tags:
    data: aws_resourcegroupstaggingapi_resources
    with: {tag_filter: "{@tag_filters}", resource_type_filters: ["{@arn_type}"]}
    each: resource_tag_mapping_list
    where: {tags: "{@tags}"}
    take: "{item.resource_arn}"
  missing: ["no matching", "couldn't find resource"]
  several: [multiple, too many results]
  compare:
    cidr_block: cidr
    cidr_blocks: cidr
    cidr_ipv4: cidr
    cidr_ipv6: cidr
    ipv6_cidr_block: cidr
    ipv6_cidr_blocks: cidr
    destination_cidr_block: cidr
    destination_ipv6_cidr_block: cidr
  create_only: [name_prefix]
  data_endings: [_bucket, _cache, _cluster, _cluster_instance, _database, _dynamodb_table, _file_system, _global_table,
                 _kms_key, _kms_external_key, _kms_replica_key, _opensearch_domain, _elasticsearch_domain, _repository,
                 _replication_group, _snapshot, _stream, _user_pool, _vault, _volume, keyspaces_table, write_table]
  options: [apply_immediately, expected_bucket_owner, final_snapshot_identifier, final_snapshot_name, force_delete,
            force_destroy, skip_destroy, skip_final_backup, skip_final_snapshot]
  on_delete:
    - skip_final_snapshot: false
      final_snapshot_identifier: "{identifier|cluster_identifier}-final-{@token}"
    - skip_final_snapshot: false
      final_snapshot_name: "{relational_database_name}-final-{@token}"
    - final_snapshot_identifier: "{replication_group_id}-final-{@token}"
    - final_snapshot_name: "{name}-final-{@token}"
    - skip_final_backup: false
  home_regions: {aws: us-east-1, aws-cn: cn-northwest-1, aws-us-gov: us-gov-west-1}
  id_separators: ["/", ":", ",", "|", "_"]
  names: [bucket, family]
  scope_defaults: {catalog_id: "{@account}", aws_account_id: "{@account}"}
  acting_data_sources: [aws_kms_ciphertext, aws_lambda_invocation]
  returns_existing: ["aws_default_*", "*_accepter"]
  always_new: [aws_batch_job_definition, aws_ecs_task_definition, aws_iam_access_key, aws_lambda_layer_version,
               aws_secretsmanager_secret_version]
  types_like:
    - types: [aws_iam_policy_attachment]
      members: [groups, roles, users]
      entries: {groups: {}, roles: {}, users: {}}
    - types: [aws_iam_group_membership]
      members: [users]
      entries: {users: {}}
    - types: [aws_iam_user_group_membership]  # a read reports only the groups that it is told of
      members: [groups]
      entries: {groups: {}}
      primed: [groups]
    - types: ["*_exclusive"]
      members: ["*"]
    - types: [aws_default_vpc]  # its import crashes the provider
      keys: [{fields: [], search: {data: aws_vpc, with: {default: true}, take: "{item.id}"}}]
      tagged: false
      importable: false
    - types: [aws_default_vpc_dhcp_options]
      keys: [{fields: [], search: {data: aws_vpc, with: {default: true}, take: "{item.dhcp_options_id}"}}]
      tagged: false
      importable: false
    - types: [aws_default_subnet]
      keys:
        - fields: [availability_zone]
          search: {data: aws_subnet, with: {availability_zone: "{availability_zone}", default_for_az: true}, take: "{item.id}"}
      tagged: false
      importable: false
    - types: [aws_customer_gateway]  # a create answers with the gateway that has this address
      keys:
        - fields: [ip_address]
          optional: [device_name]
          search:
            data: aws_customer_gateway
            with: {filter: [{name: ip-address, values: ["{ip_address}"]}, {name: state, values: [pending, available]}]}
            take: "{item.id}"
    - types: [aws_elasticache_cluster]  # Memcached has no snapshots, and a replication group takes its members'
      on_delete: {final_snapshot_identifier: "{cluster_id}-final-{@token}", unless: {engine: memcached, replication_group_id: "?*"}}
    - types: ["aws_globalaccelerator_*", "aws_networkmanager_*"]
      home_region: us-west-2

google:
  config: {add_terraform_attribution_label: false}
  facts:
    account: {data: google_client_config, take: "{item.project}"}
    region: {data: google_client_config, take: "{item.region}"}
    zone: {data: google_client_config, take: "{item.zone}"}
  place: [account]
  tags: labels
  all_tags: [effective_labels, terraform_labels]
  plain_tags: true
  reserved_tags: ["goog-*"]
  default_tags: default_labels
  missing: ["Error 404"]
  options: [deletion_policy, force_destroy]
  whole_identities: true
  id_separators: []  # any two names would be read as a project and a name
  id_forms: ["{project}/{name}", "{project}/{location}/{name}", "{project}/{zone}/{name}"]
  returns_existing: [google_project_default_service_accounts, google_project_service_identity]
  types_like:
    - types: ["*_iam_binding"]
      members: [members]
      entries: {members: {}}
    - types: ["*_iam_member"]
      reads_by_fields: true
    - types: ["*_iam_policy"]
      members: [policy_data]
    - types: ["*_iam_audit_config"]
      members: [audit_log_config]
  data_endings: [_bucket, _cluster, _crypto_key, _database, _database_instance, _dataset, _disk, _repository, _secret,
                 _snapshot, _table, bigtable_instance, filestore_instance, redis_instance, spanner_instance]

azurerm:
  config: {features: [{}], resource_provider_registrations: none}  # registering is a write, which a plan must not make
  facts:
    account: {data: azurerm_client_config, take: "{item.subscription_id}"}
  place: [account]
  tags: tags
  missing: ["was not found"]
  whole_identities: true
  id_separators: []
  data_endings: [_cluster, _database, _disk, _registry, _snapshot, _storage_account, _storage_container, _storage_share,
                 _vault, _vault_key, _volume, cosmosdb_account, flexible_server, sql_server]

postgresql:
  settings:
    host: {env: [PGHOST]}
    port: {env: [PGPORT], default: 5432}
    database: {env: [PGDATABASE], default: postgres}
  server: [host, port]
  data_endings: [_extension, _replication_slot]
  id_separators: ["."]
  scope_defaults: {database: "{@database}"}
  reads_by_fields: true
  options: [alter_object_ownership, create_cascade, drop_cascade, if_not_exists, skip_drop_role, skip_reassign_owned]
  types_like:
    - types: [postgresql_grant, postgresql_default_privileges]  # each write revokes all, and grants again
      members: [privileges]

vault:
  settings:
    address: {env: [VAULT_ADDR]}
  server: [address, namespace]
  data_endings: [_auth_backend, _backend_key, _namespace, _secret_backend]
  names: [path]
  scopes: [backend, mount, namespace]
  unspelt_scopes: [namespace]
  id_separators: []
  id_forms:
    - "{mount}/data/{name}"
    - "{mount}/config"
    - "{backend}/config/{name}"
    - "{backend}/keys/{name}"
    - "{backend}/roles/{name}"
    - "{backend}/static-roles/{name}"
    - "auth/{backend}/config"
    - "auth/{backend}/groups/{groupname}"
    - "auth/{backend}/role/{role_name}"
    - "auth/{backend}/role/{role}"
    - "auth/{backend}/users/{username}"
    - "auth/token/roles/{role_name}"
  options: [delete_all_versions, disable_read, disable_remount]
  types_like:
    - types: [vault_identity_entity_policies, vault_identity_group_policies, "vault_identity_group_member_*_ids"]
      members: ["*"]
      primed: [member_entity_ids, member_group_ids, policies]

kubernetes:
  settings:
    host: {env: [KUBE_HOST]}
    config_context: {env: [KUBE_CTX]}
    config_path: {env: [KUBE_CONFIG_PATH]}
    config_paths: {env: [KUBE_CONFIG_PATHS]}
    config_context_cluster: {env: [KUBE_CTX_CLUSTER]}
  server: [host, config_context_cluster]
  kubeconfig: {gives: host, files: [config_path, config_paths], context: config_context}
  options: [wait_for_completion, wait_for_default_service_account, wait_for_load_balancer, wait_for_rollout,
            wait_for_service_account_token, wait_until_bound]
  data_endings: [_namespace]
  names: ["metadata[0].name"]
  scopes: ["metadata[0].namespace"]
  id_separators: ["/"]

random: {ledger_only: true}
tls: {ledger_only: true}
time: {ledger_only: true}
"null": {ledger_only: true}
