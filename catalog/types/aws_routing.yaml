aws_internet_gateway:
  keys:
    - fields: [vpc_id]
      search:
        data: aws_internet_gateway
        with: {filter: [{name: attachment.vpc-id, values: ["{vpc_id}"]}]}
        take: "{item.id}"
    - [tags.Name]
    - {fields: [tags], weak: true}
  tagged: {data: aws_internet_gateway, with: {tags: "{@tags}"}, take: "{item.id}"}
  arn_type: ec2:internet-gateway

aws_internet_gateway_attachment:
  id: "{internet_gateway_id}:{vpc_id}"
  keys: [[internet_gateway_id, vpc_id]]

aws_egress_only_internet_gateway:
  # No data source lists these. One that has neither a route nor a tag is missed, and AWS refuses a second in its VPC.
  keys:
    - fields: [vpc_id]
      search:
        - {data: aws_route_tables, with: {vpc_id: "{vpc_id}"}, each: ids}
        - {data: aws_route_table, with: {route_table_id: "{item}"}, each: routes, take: "{item.egress_only_gateway_id}"}
      falls_back: true
    - [vpc_id, tags]
  tagged:
    data: aws_resourcegroupstaggingapi_resources
    with: {tag_filter: "{@tag_filters}", resource_type_filters: ["ec2:egress-only-internet-gateway"]}
    each: resource_tag_mapping_list
    take: "{item.resource_arn:last}"

aws_eip:
  keys:
    - fields: [instance]
      search: {data: aws_eips, with: {filter: [{name: instance-id, values: ["{instance}"]}]}, each: allocation_ids}
      falls_back: true
    - [tags.Name]
    - {fields: [tags], weak: true}
  renamable: [instance]
  tagged: {data: aws_eips, with: {tags: "{@tags}"}, each: allocation_ids}
  create_only: [address, associate_with_private_ip, ipam_pool_id]

aws_nat_gateway:
  keys:
    - fields: [subnet_id, allocation_id]
      search: &nat_gateways_of_subnet
        data: aws_nat_gateways
        with: {filter: [{name: subnet-id, values: ["{subnet_id}"]}, &live_nat {name: state, values: [pending, available]}]}
        each: ids
      falls_back: true
    - {fields: [subnet_id, tags.Name], falls_back: true}
    - {fields: [subnet_id], search: *nat_gateways_of_subnet, weak: true}
    - [vpc_id, tags.Name]
  tagged: {data: aws_nat_gateways, with: {tags: "{@tags}", filter: [*live_nat]}, each: ids}
  one_of: [[subnet_id, vpc_id]]

aws_route_table:
  keys:
    - [vpc_id, tags.Name]
    - {fields: [vpc_id, tags], weak: true}
  tagged: {data: aws_route_tables, with: {tags: "{@tags}"}, each: ids}
  entries: &table_entries
    route: {key: [cidr_block, ipv6_cidr_block, destination_prefix_list_id]}
    propagating_vgws: {}

aws_default_route_table:
  id: "{vpc_id}"
  uid: "{id}"
  keys:
    - fields: [default_route_table_id]
      search: {data: aws_route_table, with: {route_table_id: "{default_route_table_id}"}, take: "{item.vpc_id}"}
  tagged:
    - {data: aws_route_tables, with: {tags: "{@tags}"}, each: ids}
    - {data: aws_route_table, with: {route_table_id: "{item}"}, take: "{item.vpc_id}"}
  entries: *table_entries

aws_route:
  id: "{route_table_id}_{destination_cidr_block|destination_ipv6_cidr_block|destination_prefix_list_id}"
  keys:
    - [route_table_id, destination_cidr_block]
    - [route_table_id, destination_ipv6_cidr_block]
    - [route_table_id, destination_prefix_list_id]
  claims: ["{route_table_id} route {destination_cidr_block|destination_ipv6_cidr_block|destination_prefix_list_id}"]
  one_of:
    - - carrier_gateway_id
      - core_network_arn
      - egress_only_gateway_id
      - gateway_id
      - local_gateway_id
      - nat_gateway_id
      - network_interface_id
      - transit_gateway_id
      - vpc_endpoint_id
      - vpc_peering_connection_id

aws_route_table_association:
  # A subnet or a gateway has one association, so another table is a change and not another object.
  id: "{subnet_id|gateway_id}/{route_table_id}"
  uid: "{id}"
  keys:
    - fields: [subnet_id]
      search:
        data: aws_route_tables
        with: {filter: [{name: association.subnet-id, values: ["{subnet_id}"]}]}
        each: ids
        take: "{subnet_id}/{item}"
    - fields: [gateway_id]
      search:
        data: aws_route_tables
        with: {filter: [{name: association.gateway-id, values: ["{gateway_id}"]}]}
        each: ids
        take: "{gateway_id}/{item}"
  missing: [No association found, no association found]

aws_ec2_transit_gateway:
  keys:
    - [tags.Name]
    - {fields: [tags], weak: true}
  tagged:
    data: aws_ec2_transit_gateway
    with: {filter: ["{@filters}", {name: state, values: [pending, available, modifying]}]}
    take: "{item.id}"
  arn_type: ec2:transit-gateway

aws_ec2_transit_gateway_vpc_attachment:
  keys:
    - fields: [transit_gateway_id, vpc_id]
      search:
        data: aws_ec2_transit_gateway_vpc_attachments
        with:
          filter: [{name: transit-gateway-id, values: ["{transit_gateway_id}"]}, {name: vpc-id, values: ["{vpc_id}"]}]
        each: ids
  tagged: {data: aws_ec2_transit_gateway_vpc_attachments, with: {filter: "{@filters}"}, each: ids}
