# What holds for all types of a provider. docs/adding-a-type.md explains the keys.

aws:
  config: {max_retries: 3}  # the provider's own 25 would outlast any timeout; graft retries on top of these
  facts:
    account: {data: aws_caller_identity, take: "{item.account_id}"}
    partition: {data: aws_partition, take: "{item.partition}"}
    region: {data: aws_region, take: "{item.region|item.name}"}
  place: [account, region]
  region_field: region
  tags: tags
  all_tags: [tags_all]
  default_tags: default_tags[0].tags
  arns_by_tags:
    data: aws_resourcegroupstaggingapi_resources
    with: {tag_filter: "{@tag_filters}", resource_type_filters: ["{@arn_type}"]}
    each: resource_tag_mapping_list
    take: "{item.resource_arn}"
  missing: ["no matching", "couldn't find resource"]
  compare:
    cidr_block: cidr
    cidr_blocks: cidr
    cidr_ipv4: cidr
    cidr_ipv6: cidr
    ipv6_cidr_block: cidr
    ipv6_cidr_blocks: cidr
    destination_cidr_block: cidr
    destination_ipv6_cidr_block: cidr
  create_only: [name_prefix]
  options: [apply_immediately, force_delete, force_destroy, skip_destroy]

google:
  config: {add_terraform_attribution_label: false}
  facts:
    account: {data: google_client_config, take: "{item.project}"}
    region: {data: google_client_config, take: "{item.region}"}
    zone: {data: google_client_config, take: "{item.zone}"}
  place: [account]
  tags: labels
  all_tags: [effective_labels, terraform_labels]
  plain_tags: true
  default_tags: default_labels
  missing: ["Error 404"]
  options: [deletion_policy, force_destroy]

azurerm:
  config: {features: [{}], resource_provider_registrations: none}  # registering is a write, which a plan must not make
  facts:
    account: {data: azurerm_client_config, take: "{item.subscription_id}"}
  place: [account]
  tags: tags
  missing: ["was not found"]

random: {ledger_only: true}
tls: {ledger_only: true}
time: {ledger_only: true}
"null": {ledger_only: true}
