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

# The provider imports a queue only by its URL in this form, whichever form SQS gave.
aws_sqs_queue:
  id: &queue_url "https://sqs.{@region}.{@dns_suffix}/{@account}/{name}"
  uid: "{arn}"
  keys:
    # An import of a missing queue is tried again for half a minute.
    - fields: [name]
      search: {data: aws_sqs_queue, with: {name: "{name}"}, take: *queue_url, missing: [NonExistentQueue, QueueDoesNotExist]}
    - fields: [name_prefix]
      search:
        data: aws_sqs_queues
        with: {queue_name_prefix: "{name_prefix}"}
        each: queue_urls
        take: "https://sqs.{@region}.{@dns_suffix}/{@account}/{item:last}"
      weak: true
  tagged:
    data: aws_resourcegroupstaggingapi_resources
    with: {tag_filter: "{@tag_filters}", resource_type_filters: [sqs]}
    each: resource_tag_mapping_list
    take: "https://sqs.{@region}.{@dns_suffix}/{@account}/{item.resource_arn:name}"
  holds_data: true

aws_sqs_queue_policy:
  id: "https://sqs.{@region}.{@dns_suffix}/{@account}/{queue_url:last}"
  keys: [[queue_url]]
  compare: {queue_url: last_part}
