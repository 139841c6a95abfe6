# These serve the providers google and google-beta alike.

google_compute_network:
  id: "projects/{project}/global/networks/{name}"
  uid: "{id} {network_id}"
  keys: [[project, name]]
  defaults: &in_project {project: "{@account}"}
  create_only: [delete_default_routes_on_create, params]
  options: [delete_bgp_always_compare_med]

google_compute_subnetwork:
  id: "projects/{project}/regions/{region:last}/subnetworks/{name}"
  uid: "{id} {subnetwork_id}"
  keys: [[project, region, name]]
  defaults: {<<: *in_project, region: "{@region}"}
  entries:
    secondary_ip_range: {key: [range_name]}  # GKE adds ranges of its own
  compare: {network: last_part, region: last_part}
  create_only: [params]
  options: [send_secondary_ip_range_if_empty]

google_storage_bucket:
  id: "{project}/{name}"
  uid: "{name} {time_created}"
  keys:
    - fields: [project, name]
      confirm:  # bucket names are global, and an import takes the project on trust
        data: google_project
        with: {project_id: "{project}"}
        take: "projects/{item.number}/"
        contains: "projects/{project_number}/"
  defaults: *in_project
  holds_data: true
  compare: {location: any_case}

google_dns_managed_zone:
  id: "projects/{project}/managedZones/{name}"
  uid: "{id} {managed_zone_id}"
  keys: [[project, name]]
  defaults: *in_project
  compare: {dns_name: dns_name}

google_dns_record_set:
  id: "projects/{project}/managedZones/{managed_zone:last}/rrsets/{name}/{type}"
  keys: [[project, managed_zone, name, type]]
  defaults: *in_project
  compare: {managed_zone: last_part, name: dns_name}

google_container_cluster:
  id: "projects/{project}/locations/{location}/clusters/{name}"
  keys: [[project, location, name]]
  defaults: {<<: *in_project, location: "{@zone}"}
  holds_data: true
  tags: resource_labels
  compare: {network: last_part, subnetwork: last_part, node_version: version}
  unreadable: [min_master_version, node_config.taint]  # a read reports only the taints that it was told of
  create_only: [initial_node_count, remove_default_node_pool]
  options: [deletion_protection]

google_container_node_pool:
  id: "projects/{project}/locations/{location}/clusters/{cluster:last}/nodePools/{name}"
  keys: [[project, location, cluster, name]]
  defaults:  # `cluster` is a name, or an id that says where it is
    project: "{cluster/projects|@account}"
    location: "{cluster/locations|cluster/zones|@zone}"
  compare: {cluster: last_part, version: version}
  unreadable: [node_config.taint]
  create_only: [initial_node_count, name_prefix]

google_service_account:
  id: "projects/{project}/serviceAccounts/{account_id}@{project}.iam.gserviceaccount.com"
  uid: "{unique_id}"
  keys: [[project, account_id]]
  defaults: *in_project
  options: [create_ignore_already_exists]

google_sql_database_instance:
  id: "projects/{project}/instances/{name}"
  keys: [[project, name]]
  defaults: *in_project
  holds_data: true
  unreadable: [root_password]
  create_only: [clone]
  options: [deletion_protection, final_backup_description]

google_bigquery_dataset:
  id: "projects/{project}/datasets/{dataset_id}"
  uid: "{id} {creation_time}"
  keys: [[project, dataset_id]]
  defaults: *in_project
  holds_data: true
  compare: {location: any_case}
  options: [delete_contents_on_destroy]
