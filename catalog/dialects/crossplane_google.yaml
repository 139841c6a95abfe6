# Where the upbound GCP kinds depart from the rules in docs/crossplane.md, which also explains the keys.
# Types are written without `google_`.
google:
  named_if_required: true

  stems:
    accessapproval: [""]
    cloudplatform: [""]

  named:
    [compute_managed_ssl_certificate, compute_region_ssl_certificate, compute_ssl_certificate,
     container_node_pool, redis_cluster, spanner_instance, sql_database_instance]
  name_fields:
    apigee_keystores_aliases_key_cert_file: alias
    vertex_ai_tensorboard: display_name
  assigned:
    ["*_iam_binding", "*_iam_member", "*_iam_policy", cloud_run_domain_mapping, compute_instance_from_template,
     dataflow_job, dataproc_cluster, dns_record_set, healthcare_dataset, memcache_instance, network_connectivity_hub,
     network_connectivity_spoke, project, storage_bucket_object]
  keyed: ["*_iam_binding", "*_iam_member"]

  references:
    backend.group: compute_instance_group_manager.instance_group
    bucket: storage_bucket
    compute_router_interface.router: compute_router.name
    compute_router_nat.router: compute_router.name
    compute_router_nat.nat_ips: compute_address
    compute_router_peer.router: compute_router.name
    container_node_pool.cluster: container_cluster.id
    crypto_key: kms_crypto_key.id
    host_project: project.project_id
    ip_address: compute_address
    key_ring: kms_key_ring.id
    kms_key_name: kms_crypto_key.id
    network: compute_network.id
    network_url: compute_network.id
    project: project.project_id
    reserved_peering_ranges: compute_global_address.name
    secret_manager_secret_version.secret: secret_manager_secret.id
    service_account: service_account.email
    service_account_email: service_account.email
    service_account_id: service_account.name
    service_project: project.project_id
    sql_database.instance: sql_database_instance
    sql_ssl_cert.instance: sql_database_instance
    sql_user.instance: sql_database_instance
    subnetwork: compute_subnetwork.id
    subnetwork.name: compute_subnetwork.self_link
    topic: pubsub_topic.id
  referred_to_by_id: compute_

  connection_details:
    redis_instance: {host: host, port: port, server_ca_certs_0_cert: "server_ca_certs[0].cert"}
    sql_database_instance:
      connectionName: connection_name
      password: root_password
      privateIP: private_ip_address
      publicIP: public_ip_address
      serverCACertificateCert: server_ca_cert[0].cert
      serverCACertificateCommonName: server_ca_cert[0].common_name
      serverCACertificateCreateTime: server_ca_cert[0].create_time
      serverCACertificateExpirationTime: server_ca_cert[0].expiration_time
      serverCACertificateSha1Fingerprint: server_ca_cert[0].sha1_fingerprint
    sql_user: {password: password}
  decoded_connection_details:
    service_account_key: {private_key: private_key}
