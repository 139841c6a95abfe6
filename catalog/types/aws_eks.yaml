aws_eks_cluster:
  id: "{name}"
  uid: "{name} {created_at}"
  keys: [[name]]
  arn_type: eks:cluster
  holds_data: true
  compare: {version: version}
  create_only: [bootstrap_self_managed_addons, access_config.bootstrap_cluster_creator_admin_permissions]
  options: [force_update_version]
  ready: {status: [ACTIVE]}
