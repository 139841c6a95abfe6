aws_s3_bucket:
  id: "{bucket}"
  keys: [[bucket]]
  # The provider reads a bucket that it may not see as absent. The data source tells the two apart.
  confirm_absent: {data: aws_s3_bucket, with: {bucket: "{@id}"}}
  arn_type: s3
  holds_data: true
  create_only: [bucket_prefix]

# These four protect a bucket's data, so like the bucket they are abandoned unless their lifecycle says otherwise.
aws_s3_bucket_versioning:
  <<: &of_bucket {id: "{bucket}", keys: [[bucket]]}
  holds_data: true
  options: [mfa]
aws_s3_bucket_server_side_encryption_configuration: {<<: *of_bucket, holds_data: true}
aws_s3_bucket_public_access_block: {<<: *of_bucket, holds_data: true}
aws_s3_bucket_ownership_controls: {<<: *of_bucket, holds_data: true}

aws_s3_bucket_policy: *of_bucket
aws_s3_bucket_lifecycle_configuration: *of_bucket
aws_s3_bucket_cors_configuration: *of_bucket
aws_s3_bucket_logging: *of_bucket
aws_s3_bucket_accelerate_configuration: *of_bucket
aws_s3_bucket_request_payment_configuration: *of_bucket
aws_s3_bucket_website_configuration: *of_bucket

aws_s3_bucket_notification:
  <<: *of_bucket
  entries:
    lambda_function: {key: [lambda_function_arn, events, filter_prefix, filter_suffix]}
    queue: {key: [queue_arn, events, filter_prefix, filter_suffix]}
    topic: {key: [topic_arn, events, filter_prefix, filter_suffix]}
  unreadable: [lambda_function.id, queue.id, topic.id]

aws_ecr_repository:
  id: "{name}"
  keys: [[name]]
  arn_type: ecr:repository
  holds_data: true

aws_ecr_lifecycle_policy: &of_repository
  id: "{repository}"
  keys: [[repository]]

aws_ecr_repository_policy: *of_repository
