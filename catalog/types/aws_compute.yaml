aws_instance:
  keys:
    - [tags.Name]
    - {fields: [tags], weak: true}
  tagged:
    data: aws_instances
    with: {instance_tags: "{@tags}", instance_state_names: [pending, running, stopping, stopped]}
    each: ids
  create_only: [associate_public_ip_address]  # it reads as false while the instance is stopped
  options: [get_password_data, user_data_replace_on_change]
  ready: {instance_state: [running]}

aws_ebs_volume:
  keys:
    - [tags.Name]
    - {fields: [tags], weak: true}
  tagged: {data: aws_ebs_volumes, with: {tags: "{@tags}"}, each: ids}
  holds_data: true
  create_only: [volume_initialization_rate]
  options: [final_snapshot]

aws_launch_template:
  keys:
    - fields: [name]
      search:
        data: aws_launch_template
        with: {filter: [{name: launch-template-name, values: ["{name}"]}]}
        take: "{item.id}"
    - [tags.Name]
  tagged: {data: aws_launch_template, with: {tags: "{@tags}"}, take: "{item.id}"}
  arn_type: ec2:launch-template
  options: [update_default_version]

aws_key_pair:
  id: "{key_name}"
  uid: "{key_pair_id}"
  keys: [[key_name]]
  create_only: [key_name_prefix]
  unreadable: [public_key]

aws_autoscaling_group:
  id: "{name}"
  uid: "{arn}"
  keys: [[name]]
  entries:
    tag: {key: [key]}
    load_balancers: {}
    target_group_arns: {}
  one_of: [[launch_configuration, launch_template, mixed_instances_policy], [availability_zones, vpc_zone_identifier]]
  create_only: [initial_lifecycle_hook]
  options:
    - force_delete_warm_pool
    - ignore_failed_scaling_activities
    - instance_refresh
    - min_elb_capacity
    - wait_for_capacity_timeout
    - wait_for_elb_capacity
