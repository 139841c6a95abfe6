aws_sns_topic:
  keys:
    - {fields: [name], import: "arn:{@partition}:sns:{@region}:{@account}:{name}"}
  arn_type: sns

aws_cloudwatch_log_group:
  id: "{name}"
  keys: [[name]]
  arn_type: logs:log-group
  holds_data: true

aws_sns_topic_policy:
  id: "{arn}"
  keys: [[arn]]

aws_sqs_queue:
  keys:
    - fields: [name]
      search: {data: aws_sqs_queue, with: {name: "{name}"}, take: "{item.url}", missing: [NonExistentQueue, QueueDoesNotExist]}
    - fields: [name_prefix]
      search: {data: aws_sqs_queues, with: {queue_name_prefix: "{name_prefix}"}, each: queue_urls}
      weak: true
  arn_type: sqs
  holds_data: true

aws_sqs_queue_policy:
  id: "{queue_url}"
  keys: [[queue_url]]
