# The tagging API knows no roles or users, and IAM's other types only in one region, so each type has its own search.

aws_iam_role:
  id: "{name}"
  uid: "{unique_id}"
  keys:
    - [name]
    - {fields: [name_prefix], search: {data: aws_iam_roles, each: names, contains: "{name_prefix}"}, weak: true}
  tagged:
    - {data: aws_iam_roles, each: names}
    - {data: aws_iam_role, with: {name: "{item}"}, where: {tags: "{@tags}"}, take: "{item.name}"}
  entries:
    managed_policy_arns: {}
    inline_policy: {key: [name], empty: [{}]}
  options: [force_detach_policies]

aws_iam_user:
  id: "{name}"
  uid: "{unique_id}"
  keys: [[name]]
  renamable: [name]
  tagged: {data: aws_iam_users, each: names}

aws_iam_group:
  id: "{name}"
  uid: "{unique_id}"
  keys: [[name]]
  renamable: [name]

aws_iam_policy:
  id: "{arn}"
  uid: "{policy_id}"
  keys:
    - {fields: [name], import: "arn:{@partition}:iam::{@account}:policy/{name}", falls_back: true}
    - {fields: [name], search: {list: aws_iam_policy, take: "{item.arn}", contains: "/{name}"}}
    - {fields: [name_prefix], search: {list: aws_iam_policy, take: "{item.arn}", contains: "/{name_prefix}"}, weak: true}
  tagged: {list: aws_iam_policy, take: "{item.arn}"}
  options: [delay_after_policy_creation_in_ms]

aws_iam_instance_profile:
  id: "{name}"
  uid: "{unique_id}"
  keys:
    - [name]
    - fields: [name_prefix, role]
      search:
        data: aws_iam_instance_profiles
        with: {role_name: "{role}"}
        each: names
        missing: [NoSuchEntity]
      weak: true
  renamable: [role]
  tagged: false

aws_iam_openid_connect_provider:
  id: "{arn}"
  keys:
    - {fields: [url], import: "arn:{@partition}:iam::{@account}:oidc-provider/{url:bare}"}
  tagged: false
  entries: {client_id_list: {}}
  compare: {url: url}

aws_iam_role_policy:
  id: "{role}:{name}"
  keys: [[role, name]]
  claims: ["{role} inline_policy {name}"]

aws_iam_user_policy:
  id: "{user}:{name}"
  keys: [[user, name]]

aws_iam_role_policy_attachment:
  id: "{role}/{policy_arn}"
  keys: [[role, policy_arn]]
  claims: ["{role} managed_policy_arns {policy_arn}"]

aws_iam_user_policy_attachment:
  id: "{user}/{policy_arn}"
  keys: [[user, policy_arn]]

aws_iam_group_policy_attachment:
  id: "{group}/{policy_arn}"
  keys: [[group, policy_arn]]
