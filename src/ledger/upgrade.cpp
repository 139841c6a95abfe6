#include "ledger/upgrade.h"

#include <set>

#include "model/backend.h"

namespace graft::ledger {
namespace {

// The catalog of the release that wrote format 1. Only these did it look for by a key that would have found them.
bool had_catalogued_key(const std::string& type) {
  // clang-format off
  static const std::set<std::string, std::less<>> types{
      "aws_alb", "aws_alb_listener", "aws_alb_listener_rule", "aws_alb_target_group", "aws_autoscaling_group",
      "aws_cloudwatch_log_group", "aws_db_instance", "aws_db_option_group", "aws_db_parameter_group",
      "aws_db_subnet_group", "aws_default_network_acl", "aws_default_route_table", "aws_default_security_group",
      "aws_dynamodb_table", "aws_ebs_volume", "aws_ec2_managed_prefix_list", "aws_ec2_transit_gateway",
      "aws_ec2_transit_gateway_vpc_attachment", "aws_ecr_lifecycle_policy", "aws_ecr_repository",
      "aws_ecr_repository_policy", "aws_egress_only_internet_gateway", "aws_eip", "aws_eks_access_entry",
      "aws_eks_access_policy_association", "aws_eks_addon", "aws_eks_cluster", "aws_eks_fargate_profile",
      "aws_eks_node_group", "aws_iam_group", "aws_iam_group_policy_attachment", "aws_iam_instance_profile",
      "aws_iam_openid_connect_provider", "aws_iam_policy", "aws_iam_role", "aws_iam_role_policy",
      "aws_iam_role_policy_attachment", "aws_iam_user", "aws_iam_user_policy", "aws_iam_user_policy_attachment",
      "aws_instance", "aws_internet_gateway", "aws_internet_gateway_attachment", "aws_key_pair", "aws_kms_alias",
      "aws_kms_key", "aws_launch_template", "aws_lb", "aws_lb_listener", "aws_lb_listener_rule", "aws_lb_target_group",
      "aws_lb_target_group_attachment", "aws_nat_gateway", "aws_network_acl", "aws_network_acl_rule",
      "aws_rds_cluster", "aws_rds_cluster_instance", "aws_rds_cluster_parameter_group", "aws_route",
      "aws_route53_record", "aws_route53_zone", "aws_route_table", "aws_route_table_association", "aws_s3_bucket",
      "aws_s3_bucket_accelerate_configuration", "aws_s3_bucket_cors_configuration",
      "aws_s3_bucket_lifecycle_configuration", "aws_s3_bucket_logging", "aws_s3_bucket_notification",
      "aws_s3_bucket_ownership_controls", "aws_s3_bucket_policy", "aws_s3_bucket_public_access_block",
      "aws_s3_bucket_request_payment_configuration", "aws_s3_bucket_server_side_encryption_configuration",
      "aws_s3_bucket_versioning", "aws_s3_bucket_website_configuration", "aws_secretsmanager_secret",
      "aws_security_group", "aws_security_group_rule", "aws_sns_topic", "aws_sns_topic_policy", "aws_sqs_queue",
      "aws_sqs_queue_policy", "aws_ssm_parameter", "aws_subnet", "aws_vpc", "aws_vpc_dhcp_options",
      "aws_vpc_dhcp_options_association", "aws_vpc_endpoint", "aws_vpc_endpoint_route_table_association",
      "aws_vpc_ipam", "aws_vpc_ipam_pool", "aws_vpc_ipam_pool_cidr", "aws_vpc_ipv4_cidr_block_association",
      "aws_vpc_peering_connection", "aws_vpc_security_group_egress_rule", "aws_vpc_security_group_ingress_rule",
      "azurerm_kubernetes_cluster", "azurerm_kubernetes_cluster_node_pool", "azurerm_resource_group",
      "google_bigquery_dataset", "google_compute_network", "google_compute_subnetwork", "google_container_cluster",
      "google_container_node_pool", "google_dns_managed_zone", "google_dns_record_set", "google_service_account",
      "google_sql_database_instance", "google_storage_bucket",
  };
  // clang-format on
  return types.contains(type);
}

bool is_no_live_object(const std::string& type) {
  static const std::set<std::string, std::less<>> providers{"local", "null", "random", "terraform", "time", "tls"};
  return providers.contains(provider_of(type));
}

bool was_looked_for(const std::string& type, bool is_marked) {
  return is_marked || had_catalogued_key(type) || is_no_live_object(type);
}

Record part_record(const Record& module, const std::string& address, const Value& part) {
  const std::string& type = part["type"].str();
  const Value& place = module.memo["places"][part["provider"].str()];
  const Value& pending = part["pending"];
  Record record{.slot = module.slot + "/" + address,
                .id = module.id + "/" + address,
                .parent_slot = module.slot,
                .parents = module.parents,
                .row = module.row,
                .depends_on = module.depends_on,
                .kind = module.kind,
                .type = type,
                .place = {place["id"].str(), place["label"].str()},
                .address = address,
                .uid = part["uid"].str(),
                .label = type + " " + part["id"].str(),
                .salt = module.memo["salt"].str()};
  record.parents.push_back(module.id);
  const bool is_unmade = !pending.is_null() && record.uid.empty();
  if (part["created"].is_true() || is_unmade) {
    const bool is_marked = part["tagsBeneath"].contains("graft-id");
    record.origin = was_looked_for(type, is_marked) ? Origin::created : Origin::unproven;
  }
  if (!pending.is_null()) record.intent = Intent{Operation::create, pending["token"].str()};
  for (const auto& [path, entry] : part["entries"].members()) {
    record.entries.push_back({path, entry["written"].str(), entry["pending"].str()});
    if (const Value* displaced = entry.find("displaced")) record.entries.back().displaced = *displaced;
  }
  return record;
}

}  // namespace

void upgrade_from_format_1(const Record& old, std::vector<Update>& updates) {
  Record record = old;
  if (old.kind == ResourceKind::provider && old.origin == Origin::created) {
    const bool had_key = old.memo.contains("key") && had_catalogued_key(old.type);
    const bool is_ledger_only = is_no_live_object(old.type) && provider_of(old.type) != "local";
    if (!had_key && !is_ledger_only && !old.memo["marked"].is_true()) record.origin = Origin::unproven;
  }
  // Format 1 has no entries for documents and maps. The backend works them out when it next sees the declaration.
  if (old.kind == ResourceKind::provider) record.memo.edit("shared").set("writtenWhole", true);
  updates.push_back({old.slot, std::make_shared<const Record>(std::move(record))});
  if (old.kind != ResourceKind::module) return;
  for (const auto& [address, part] : old.memo["parts"].members()) {
    if (!part.contains("uid") && !part.contains("pending")) continue;
    auto split = std::make_shared<const Record>(part_record(old, address, part));
    updates.push_back({split->slot, split});
  }
}

}  // namespace graft::ledger
