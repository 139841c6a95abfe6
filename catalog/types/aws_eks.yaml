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

aws_eks_node_group:
  id: "{cluster_name}:{node_group_name}"
  uid: "{arn}"
  keys:
    - [cluster_name, node_group_name]
    - fields: [cluster_name, node_group_name_prefix]
      search:
        data: aws_eks_node_groups
        with: {cluster_name: "{cluster_name}"}
        each: names
        take: "{cluster_name}:{item}"
        contains: ":{node_group_name_prefix}"
        missing: [ResourceNotFoundException]
      weak: true
  tagged: false
  entries:
    taint: {key: [key, effect]}
  compare: {version: version}
  one_of: [[update_config.max_unavailable, update_config.max_unavailable_percentage]]
  create_only: [node_group_name_prefix]
  options: [force_update_version]
  ready: {status: [ACTIVE]}

aws_eks_fargate_profile:
  id: "{cluster_name}:{fargate_profile_name}"
  uid: "{arn}"
  keys: [[cluster_name, fargate_profile_name]]
  tagged: false
  ready: {status: [ACTIVE]}

aws_eks_addon:
  id: "{cluster_name}:{addon_name}"
  uid: "{arn}"
  keys: [[cluster_name, addon_name]]
  tagged: false
  compare: {addon_version: version}
  options: [preserve, resolve_conflicts_on_create, resolve_conflicts_on_update]

aws_eks_access_entry:
  id: "{cluster_name}:{principal_arn}"
  uid: "{access_entry_arn}"
  keys: [[cluster_name, principal_arn]]
  entries: {kubernetes_groups: {}}

aws_eks_access_policy_association:
  id: "{cluster_name}#{principal_arn}#{policy_arn}"
  keys: [[cluster_name, principal_arn, policy_arn]]
