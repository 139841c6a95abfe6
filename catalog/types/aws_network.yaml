aws_vpc:
  keys:
    - [tags.Name]
    - fields: [cidr_block, tags]
      search: &vpcs_by_cidr
        data: aws_vpcs
        with: {tags: "{@tags}", filter: [{name: cidr, values: ["{cidr_block}"]}]}
        each: ids
    - {fields: [cidr_block], search: *vpcs_by_cidr, weak: true}
  tagged: {data: aws_vpcs, with: {tags: "{@tags}"}, each: ids}
  create_only: [ipv4_ipam_pool_id, ipv4_netmask_length, ipv6_netmask_length]

aws_subnet:
  keys:
    - fields: [vpc_id, cidr_block]
      search:
        data: aws_subnets
        with: {filter: [{name: vpc-id, values: ["{vpc_id}"]}, {name: cidr-block, values: ["{cidr_block}"]}]}
        each: ids
    - fields: [vpc_id, ipv6_cidr_block]
      search: &subnets_of_vpc {data: aws_subnets, with: &in_vpc {filter: [{name: vpc-id, values: ["{vpc_id}"]}]}, each: ids}
  tagged: {data: aws_subnets, with: {tags: "{@tags}"}, each: ids}
  bulk: {with: *in_vpc, ids: *subnets_of_vpc}
  create_only: [ipv4_ipam_pool_id, ipv4_netmask_length, ipv6_ipam_pool_id, ipv6_netmask_length]

aws_security_group:
  keys:
    - fields: [vpc_id, name]
      search:
        data: aws_security_groups
        with: {filter: [{name: vpc-id, values: ["{vpc_id}"]}, {name: group-name, values: ["{name}"]}]}
        each: ids
  defaults:
    vpc_id: {data: aws_vpc, with: {default: true}, take: "{item.id}"}
  tagged: {data: aws_security_groups, with: {tags: "{@tags}"}, each: ids}
  entries:
    ingress: &inline_rules
      key: [protocol, from_port, to_port]
      split: [cidr_blocks, ipv6_cidr_blocks, prefix_list_ids, security_groups, self]
      loose: [description]
    egress: *inline_rules
  compare:
    ingress.protocol: protocol
    ingress.from_port: port
    ingress.to_port: port
    egress.protocol: protocol
    egress.from_port: port
    egress.to_port: port
  options: [revoke_rules_on_delete]

aws_vpc_security_group_ingress_rule:
  keys:
    - fields: [security_group_id, ip_protocol]
      optional: &ports_and_peer [from_port, to_port, cidr_ipv4, cidr_ipv6, prefix_list_id, referenced_security_group_id]
      search: &ingress_rules_of_group
        - &rules_of_group
          data: aws_vpc_security_group_rules
          with: &in_group {filter: [{name: group-id, values: ["{security_group_id}"]}]}
          each: ids
        - &only_ingress
          data: aws_vpc_security_group_rule
          with: {security_group_rule_id: "{item}"}
          where: {is_egress: false}
          take: "{item.id}"
  tagged:
    - &tagged_rules {data: aws_vpc_security_group_rules, with: {tags: "{@tags}"}, each: ids}
    - *only_ingress
  bulk: {with: *in_group, ids: *ingress_rules_of_group}
  compare: &rule_meanings {ip_protocol: protocol, from_port: port, to_port: port}

aws_vpc_security_group_egress_rule:
  keys:
    - fields: [security_group_id, ip_protocol]
      optional: *ports_and_peer
      search: &egress_rules_of_group
        - *rules_of_group
        - &only_egress {<<: *only_ingress, where: {is_egress: true}}
  tagged: [*tagged_rules, *only_egress]
  bulk: {with: *in_group, ids: *egress_rules_of_group}
  compare: *rule_meanings
