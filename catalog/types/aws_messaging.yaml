aws_sns_topic:
  keys:
    - {fields: [name], import: "arn:{@partition}:sns:{@region}:{@account}:{name}"}
  arn_type: sns

aws_cloudwatch_log_group:
  id: "{name}"
  keys: [[name]]
  arn_type: logs:log-group
  holds_data: true
