iam/Role:
  plural: roles
  type: aws_iam_role
  offers: status.ackResourceMetadata.arn
  spec:
    name: name
    path: path
    description: description
    assumeRolePolicyDocument: assume_role_policy
    maxSessionDuration: max_session_duration
    permissionsBoundary: permissions_boundary
    permissionsBoundaryRef: {to: permissions_boundary, via: reference, kind: iam/Policy}
    policies: managed_policy_arns
    policyRefs: {to: managed_policy_arns, via: reference, kind: iam/Policy}
    inlinePolicies: {to: inline_policy, via: named_policies}
    tags: &tags {to: tags, as: pairs}
  status:
    roleID: live.unique_id
    createDate: live.create_date

iam/Policy:
  plural: policies
  type: aws_iam_policy
  id: arn
  offers: status.ackResourceMetadata.arn
  spec:
    name: name
    path: path
    description: description
    policyDocument: policy
    tags: *tags
  status:
    policyID: live.policy_id
    attachmentCount: live.attachment_count
