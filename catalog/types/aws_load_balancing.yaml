aws_lb: &load_balancer
  keys:
    - fields: [name]
      search: {data: aws_lb, with: {name: "{name}"}, take: "{item.arn}", missing: [LoadBalancerNotFound, "returned 0 results"]}
    - [tags.Name]
  arn_type: elasticloadbalancing:loadbalancer
  claims: ["{arn}"]
  one_of: [[subnets, subnet_mapping]]

aws_lb_target_group: &target_group
  keys:
    - fields: [name]
      search:
        data: aws_lb_target_group
        with: {name: "{name}"}
        take: "{item.arn}"
        missing: [TargetGroupNotFound, "returned 0 results"]
    - [tags.Name]
  arn_type: elasticloadbalancing:targetgroup
  claims: ["{arn}"]

aws_lb_target_group_attachment:
  id: ""  # its import id has as many parts as were declared
  uid: "{target_group_arn},{target_id},{port|0}"
  keys:
    - fields: [target_group_arn, target_id, availability_zone]
      optional: [port]
      import: "{target_group_arn},{target_id},{port|0},{availability_zone}"
    - {fields: [target_group_arn, target_id], optional: [port], import: "{target_group_arn},{target_id},{port|0}"}

aws_lb_listener: &listener
  keys:
    - fields: [load_balancer_arn, port]
      search:
        data: aws_lb_listener
        with: {load_balancer_arn: "{load_balancer_arn}", port: "{port}"}
        take: "{item.arn}"
        missing: [ListenerNotFound, LoadBalancerNotFound]
  renamable: [port]
  arn_type: elasticloadbalancing:listener
  claims: ["{arn}"]
  compare: {protocol: any_case}
  one_of:
    - [default_action.target_group_arn, default_action.forward, default_action.redirect, default_action.fixed_response]

aws_lb_listener_rule: &listener_rule
  keys:
    - fields: [listener_arn, priority]
      search:
        data: aws_lb_listener_rule
        with: {listener_arn: "{listener_arn}", priority: "{priority}"}
        take: "{item.arn}"
        missing: [RuleNotFound, ListenerNotFound, empty result]
    - fields: [listener_arn, condition]
      search: {list: aws_lb_listener_rule, with: {listener_arn: "{listener_arn}"}, take: "{item.arn}"}
  renamable: [condition, priority]
  told_by: [condition]
  arn_type: elasticloadbalancing:listener-rule
  claims: ["{arn}"]
  one_of: [[action.target_group_arn, action.forward, action.redirect, action.fixed_response]]

# The provider's older names for the same types.
aws_alb: *load_balancer
aws_alb_target_group: *target_group
aws_alb_listener: *listener
aws_alb_listener_rule: *listener_rule
