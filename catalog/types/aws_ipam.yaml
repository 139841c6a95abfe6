aws_vpc_ipam:
  keys:
    - [tags.Name]
    - {fields: [], search: {data: aws_vpc_ipams, each: ipams, take: "{item.id}"}, weak: true}
  tagged: {data: aws_vpc_ipams, with: {filter: "{@filters}"}, each: ipams, take: "{item.id}"}
  options: [cascade]

aws_vpc_ipam_pool:
  keys:
    - [ipam_scope_id, tags.Name]
    - fields: [ipam_scope_id, address_family, description]
      optional: &place_in_tree [source_ipam_pool_id]
      search: &pools_of_scope
        data: aws_vpc_ipam_pools
        each: ipam_pools
        where: {ipam_scope_id: "{ipam_scope_id}", address_family: "{address_family}"}
        take: "{item.id}"
    - {fields: [ipam_scope_id, address_family], optional: *place_in_tree, search: *pools_of_scope, weak: true}
  renamable: [description]
  tagged: {data: aws_vpc_ipam_pools, each: ipam_pools, where: {tags: "{@tags}"}, take: "{item.id}"}
  options: [cascade]

aws_vpc_ipam_pool_cidr:
  id: "{cidr}_{ipam_pool_id}"
  uid: "{ipam_pool_cidr_id|id}"
  keys: [[ipam_pool_id, cidr]]
  compare: {cidr: cidr}
  create_only: [cidr_authorization_context, netmask_length]
