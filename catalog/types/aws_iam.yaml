aws_iam_role:
  id: "{name}"
  uid: "{unique_id}"
  keys: [[name]]
  entries:
    managed_policy_arns: {}
    inline_policy: {key: [name], empty: [{}]}
  options: [force_detach_policies]

aws_iam_user:
  id: "{name}"
  uid: "{unique_id}"
  keys: [[name]]
  renamable: [name]
