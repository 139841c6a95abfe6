aws_s3_bucket:
  id: "{bucket}"
  keys: [[bucket]]
  # The provider reads a bucket that it may not see as absent. The data source tells the two apart.
  confirm_absent: {data: aws_s3_bucket, with: {bucket: "{@id}"}}
  arn_type: s3
  holds_data: true
  create_only: [bucket_prefix]

aws_ecr_repository:
  id: "{name}"
  keys: [[name]]
  arn_type: ecr:repository
  holds_data: true
