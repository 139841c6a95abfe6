aws_security_group:
  keys:
    - fields: [vpc_id, name]
      search:
        data: aws_security_groups
        with: {filter: [{name: vpc-id, values: ["{vpc_id}"]}, {name: group-name, values: ["{name}"]}]}
        each: ids
    - {fields: [vpc_id, tags.Name], falls_back: true}
    - fields: [vpc_id, name_prefix]
      search:
        data: aws_security_groups
        with: {filter: [{name: vpc-id, values: ["{vpc_id}"]}, {name: group-name, values: ["{name_prefix}*"]}]}
        each: ids
      weak: true
  defaults: &default_vpc
    vpc_id: {data: aws_vpc, with: {default: true}, take: "{item.id}"}
  tagged: &tagged_groups {data: aws_security_groups, with: {tags: "{@tags}"}, each: ids}
  entries: &group_entries
    ingress: &inline_rules
      key: [protocol, from_port, to_port]
      split: [cidr_blocks, ipv6_cidr_blocks, prefix_list_ids, security_groups, self]
      loose: [description]
    egress: *inline_rules
  compare: &group_meanings
    ingress.protocol: protocol
    ingress.from_port: port
    ingress.to_port: port
    egress.protocol: protocol
    egress.from_port: port
    egress.to_port: port
  options: [revoke_rules_on_delete]
  removed_by_create: ['egress["-1 0 0 0.0.0.0/0"]', 'egress["-1 0 0 ::/0"]']

aws_default_security_group:
  keys:
    - fields: [vpc_id]
      search:
        data: aws_security_groups
        with: {filter: [{name: vpc-id, values: ["{vpc_id}"]}, {name: group-name, values: [default]}]}
        each: ids
  defaults: *default_vpc
  tagged: *tagged_groups
  entries: *group_entries
  compare: *group_meanings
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
  claims:
    - "{security_group_id} ingress {ip_protocol} {from_port|0} {to_port|0} {cidr_ipv4|cidr_ipv6|prefix_list_id|referenced_security_group_id}"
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
  claims:
    - "{security_group_id} egress {ip_protocol} {from_port|0} {to_port|0} {cidr_ipv4|cidr_ipv6|prefix_list_id|referenced_security_group_id}"
  compare: *rule_meanings

aws_security_group_rule:
  id: "{security_group_id+type+protocol+from_port+to_port+cidr_blocks+ipv6_cidr_blocks+prefix_list_ids+source_security_group_id+self}"
  uid: "{security_group_rule_id|id}"
  keys:
    - fields: [security_group_id, type, protocol, from_port, to_port]
      optional: [cidr_blocks, ipv6_cidr_blocks, prefix_list_ids, source_security_group_id, self]
  claims:
    - {each: cidr_blocks, take: &rule_for_item "{security_group_id} {type} {protocol} {from_port|0} {to_port|0} {item}"}
    - {each: ipv6_cidr_blocks, take: *rule_for_item}
    - {each: prefix_list_ids, take: *rule_for_item}
    - ["{source_security_group_id}", *rule_for_item]
    - {where: {self: true}, take: "{security_group_id} {type} {protocol} {from_port|0} {to_port|0} {security_group_id}"}
  compare: {protocol: protocol, from_port: port, to_port: port}

aws_network_acl:
  keys:
    - [vpc_id, tags.Name]
    - {fields: [vpc_id, tags], weak: true}
  tagged: &tagged_acls {data: aws_network_acls, with: {tags: "{@tags}"}, each: ids}
  entries: &acl_entries
    ingress: {key: [rule_no]}
    egress: {key: [rule_no]}
    subnet_ids: {}
  compare: &acl_meanings
    ingress.protocol: protocol
    ingress.action: any_case
    egress.protocol: protocol
    egress.action: any_case

aws_default_network_acl:
  keys:
    - {fields: [], given: [default_network_acl_id], import: "{default_network_acl_id}"}
  tagged: *tagged_acls
  entries: *acl_entries
  compare: *acl_meanings
  create_only: [default_network_acl_id]

aws_network_acl_rule:
  id: "{network_acl_id}:{rule_number}:-1:{egress}"  # the protocol is no part of what is read
  keys: [[network_acl_id, rule_number, egress]]
  defaults: {egress: {take: false}}
  claims:
    - {where: {egress: false}, take: "{network_acl_id} ingress {rule_number}"}
    - {where: {egress: true}, take: "{network_acl_id} egress {rule_number}"}
  compare: {protocol: protocol, rule_action: any_case}

aws_ec2_managed_prefix_list:
  keys:
    - fields: [name]
      search:
        data: aws_ec2_managed_prefix_lists
        with: {filter: [{name: prefix-list-name, values: ["{name}"]}]}
        each: ids
  renamable: [name]
  tagged: {data: aws_ec2_managed_prefix_lists, with: {tags: "{@tags}"}, each: ids}
  entries:
    entry: {key: [cidr], loose: [description]}
  compare: {entry.cidr: cidr}
