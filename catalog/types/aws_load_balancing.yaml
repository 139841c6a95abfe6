aws_lb:
  keys:
    - fields: [name]
      search: {data: aws_lb, with: {name: "{name}"}, take: "{item.arn}", missing: [LoadBalancerNotFound, "returned 0 results"]}
  arn_type: elasticloadbalancing:loadbalancer

aws_lb_target_group:
  keys:
    - fields: [name]
      search:
        data: aws_lb_target_group
        with: {name: "{name}"}
        take: "{item.arn}"
        missing: [TargetGroupNotFound, "returned 0 results"]
  arn_type: elasticloadbalancing:targetgroup
