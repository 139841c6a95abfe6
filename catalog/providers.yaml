# What holds for all types of a provider. docs/adding-a-type.md explains the keys.

"*":  # for every provider, beside its own entry
  server: [addr, address, addresses, api_url, base_url, bootstrap_servers, endpoint, endpoints, host, hostname, hosts,
           organization, owner, port, server, server_addr, server_url, servers, tenant, uri, url, "*_endpoint"]
  data_endings: [_bucket, _cluster, _collection, _database, _dataset, _disk, _file_system, _index, _keyspace, _mount,
                 _object, _queue, _registry, _repository, _schema, _secret, _snapshot, _stream, _table, _topic, _vault,
                 _vhost, _volume, _volume_claim]
  not_data: ["*_route_table", "*_routing_table", "*_pubsub_topic", "*_pubsub_schema"]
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
  default_tags: default_tags[0].tags
  arns_by_tags:
    data: aws_resourcegroupstaggingapi_resources
    with: {tag_filter: "{@tag_filters}", resource_type_filters: ["{@arn_type}"]}
    each: resource_tag_mapping_list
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
  options: [apply_immediately, expected_bucket_owner, final_snapshot_identifier, force_delete, force_destroy,
            skip_destroy, skip_final_snapshot]
  on_delete:
    skip_final_snapshot: false
    final_snapshot_identifier: "{identifier|cluster_identifier}-final-{@token}"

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
  default_tags: default_labels
  missing: ["Error 404"]
  options: [deletion_policy, force_destroy]
  data_endings: [_bucket, _cluster, _crypto_key, _database, _database_instance, _dataset, _disk, _repository, _secret,
                 _snapshot, _table, bigtable_instance, filestore_instance, redis_instance, spanner_instance]

azurerm:
  config: {features: [{}], resource_provider_registrations: none}  # registering is a write, which a plan must not make
  facts:
    account: {data: azurerm_client_config, take: "{item.subscription_id}"}
  place: [account]
  tags: tags
  missing: ["was not found"]
  data_endings: [_cluster, _database, _disk, _registry, _snapshot, _storage_account, _storage_container, _storage_share,
                 _vault, _vault_key, _volume, cosmosdb_account, flexible_server, sql_server]

postgresql:
  settings:
    host: {env: [PGHOST]}
    port: {env: [PGPORT], default: 5432}
    database: {env: [PGDATABASE], default: postgres}
  server: [host, port]
  data_endings: [_extension, _replication_slot]

vault:
  settings:
    address: {env: [VAULT_ADDR]}
  server: [address, namespace]
  data_endings: [_auth_backend, _backend_key, _namespace, _secret_backend]

kubernetes:
  settings:
    host: {env: [KUBE_HOST]}
    config_context: {env: [KUBE_CTX]}
  server: [host, config_context]
  data_endings: [_namespace]

random: {ledger_only: true}
tls: {ledger_only: true}
time: {ledger_only: true}
"null": {ledger_only: true}
