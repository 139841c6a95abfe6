aws_vpc:
  keys:
    - [tags.Name]
    - fields: [cidr_block, tags]
      search: &vpcs_by_cidr
        data: aws_vpcs
        with: {tags: "{@tags}", filter: [{name: cidr, values: ["{cidr_block}"]}]}
        each: ids
      falls_back: true
    - {fields: [cidr_block], search: *vpcs_by_cidr, weak: true}
    - {fields: [tags], weak: true}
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
    - [vpc_id, tags.Name]
  tagged: {data: aws_subnets, with: {tags: "{@tags}"}, each: ids}
  bulk: {with: *in_vpc, ids: *subnets_of_vpc}
  create_only: [ipv4_ipam_pool_id, ipv4_netmask_length, ipv6_ipam_pool_id, ipv6_netmask_length]

aws_vpc_ipv4_cidr_block_association:
  keys:
    - fields: [vpc_id, cidr_block]
      search:
        data: aws_vpc
        with: {id: "{vpc_id}"}
        each: cidr_block_associations
        take: "{item.association_id}"
  create_only: [ipv4_ipam_pool_id, ipv4_netmask_length]

aws_vpc_dhcp_options:
  keys:
    - [tags.Name]
    - {fields: [tags], weak: true}
  tagged: {data: aws_vpc_dhcp_options, with: {filter: "{@filters}"}, take: "{item.id}"}
  arn_type: ec2:dhcp-options

aws_vpc_dhcp_options_association:
  id: "{vpc_id}"
  keys: [[vpc_id]]

aws_vpc_endpoint:
  keys:
    - fields: [vpc_id, service_name, vpc_endpoint_type]
      search:
        data: aws_vpc_endpoint
        with:
          vpc_id: "{vpc_id}"
          service_name: "{service_name}"
          vpc_endpoint_type: "{vpc_endpoint_type}"
          filter: &live_endpoints [{name: vpc-endpoint-state, values: [pendingAcceptance, pending, available]}]
        take: "{item.id}"
    - [vpc_id, tags.Name]
  defaults: {vpc_endpoint_type: Gateway}
  tagged: {data: aws_vpc_endpoint, with: {tags: "{@tags}", filter: *live_endpoints}, take: "{item.id}"}
  arn_type: ec2:vpc-endpoint
  entries: {route_table_ids: {}}
  options: [auto_accept]
  ready: {state: [available]}

aws_vpc_endpoint_route_table_association:
  id: "{vpc_endpoint_id}/{route_table_id}"
  keys: [[vpc_endpoint_id, route_table_id]]
  claims: ["{vpc_endpoint_id} route_table_ids {route_table_id}"]

aws_vpc_peering_connection:
  keys:
    - fields: [vpc_id, peer_vpc_id]
      search:
        data: aws_vpc_peering_connections
        with:
          filter:
            - {name: requester-vpc-info.vpc-id, values: ["{vpc_id}"]}
            - {name: accepter-vpc-info.vpc-id, values: ["{peer_vpc_id}"]}
        each: ids
  tagged: {data: aws_vpc_peering_connections, with: {tags: "{@tags}"}, each: ids}
  options: [auto_accept]
  failed: {accept_status: [expired, failed, rejected]}
  ready: {accept_status: [active]}
