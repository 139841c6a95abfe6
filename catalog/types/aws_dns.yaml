aws_route53_zone:
  # Zones may share a name: a private one is told by any of its VPCs, and one with no VPC is public.
  keys:
    - fields: [name]
      given: [vpc]
      search:
        - {each: vpc}
        - {data: aws_route53_zone, with: {name: "{name}", private_zone: true, vpc_id: "{item.vpc_id}"}, take: "{item.zone_id}"}
    - fields: [name]
      search: {data: aws_route53_zone, with: {name: "{name}", private_zone: false}, take: "{item.zone_id}"}
  tagged: {data: aws_route53_zones, each: ids}
  entries:
    vpc: {key: [vpc_id]}
  compare: {name: dns_name}
  unreadable: [vpc.vpc_region]

aws_route53_record:
  uid: "{zone_id+fqdn+type+set_identifier}"
  keys:
    - {fields: [zone_id, name, type], optional: [set_identifier], import: "{zone_id+name+type+set_identifier}"}
    - {fields: [zone_id, type], optional: [name, set_identifier], import: "{zone_id}__{type+set_identifier}"}  # the apex
  compare: {name: dns_name, alias.name: dns_name}
  one_of: [[alias, records], [alias, ttl]]
  options: [allow_overwrite]
