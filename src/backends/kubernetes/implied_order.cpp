#include "backends/kubernetes/implied_order.h"

#include "backends/kubernetes/builtin_kinds.h"
#include "core/json_writer.h"

namespace graft::kubernetes {
namespace {

constexpr const char* rbac_group = "rbac.authorization.k8s.io";

// Where the orders of two collide, the earlier one here holds.
enum class Tier : char { workloads = 'a', services, custom, basics, definitions, aggregated, webhooks };

Tier tier_of(const Address& address) {
  if (address.is_crd()) return Tier::definitions;
  if (address.is("", "Service")) return Tier::services;
  if (address.group == "apiregistration.k8s.io") return Tier::aggregated;
  if (address.group == "admissionregistration.k8s.io") return Tier::webhooks;
  if (address.group == "apps" || address.group == "batch" || address.is("", "Pod") ||
      address.is("", "ReplicationController")) {
    return Tier::workloads;
  }
  // An Ingress is finalized by an operator too.
  const bool is_custom = builtin_group(address.group) == nullptr || address.is("networking.k8s.io", "Ingress");
  return is_custom ? Tier::custom : Tier::basics;
}

std::vector<Tier> written_after(Tier tier) {
  using enum Tier;
  switch (tier) {
    case workloads: return {basics, definitions, services};
    case custom:
    case aggregated: return {workloads, services};
    // A webhook whose server is still starting refuses what it is asked about.
    case webhooks: return {workloads, services, custom, basics, definitions, aggregated};
    default: return {};
  }
}

// Nearly the reverse. But a CRD takes its objects along, and a Service may have a load balancer, so those two need
// their operator as well.
std::vector<Tier> torn_down_before(Tier tier) {
  using enum Tier;
  switch (tier) {
    case workloads: return {basics};
    case services: return {workloads};
    case definitions: return {workloads, services};
    default: return written_after(tier);
  }
}

Ranking ranking_in(const std::string& cluster, Tier own, const std::vector<Tier>& followed) {
  const auto name = [&](Tier tier) { return static_cast<char>(tier) + cluster; };
  Ranking ranking{.groups = {name(own)}};
  for (const Tier tier : followed) ranking.follows.push_back(name(tier));
  return ranking;
}

std::string object_token(const std::string& kind, const std::string& space, const std::string& name) {
  return fmt::format("object/{}/{}/{}", kind, kind == "ClusterRole" ? "" : space, name);
}

// The server refuses a Pod whose account is missing, and a binding to a missing role from all but an administrator.
// A token whose account is missing is deleted.
void add_references(const Value& manifest, const Address& address, Outline& outline) {
  const auto needs = [&](const std::string& kind, const Value& name) {
    if (name.is_scalar()) outline.needs.push_back(object_token(kind, address.space, name.str()));
  };
  if (address.is("", "ServiceAccount") || address.is(rbac_group, "Role") || address.is(rbac_group, "ClusterRole")) {
    outline.provides.push_back(object_token(address.kind, address.space, address.name));
  } else if (address.is("", "Pod")) {
    needs("ServiceAccount", manifest["spec"]["serviceAccountName"]);
  } else if (address.is_secret()) {
    needs("ServiceAccount", manifest["metadata"]["annotations"]["kubernetes.io/service-account.name"]);
  } else if (address.group == rbac_group) {
    needs(manifest["roleRef"]["kind"].str(), manifest["roleRef"]["name"]);
  }
}

void add_containers(const Value& manifest, const Address& address, Outline& outline) {
  const Value& spec = manifest["spec"];
  if (builtin_group(address.group) == nullptr) {
    outline.needs = {fmt::format("kind/{}/{}", address.group, address.kind), "group/" + address.group};
  }
  // One whose name is computed is ordered by that expression.
  if (!address.space.empty()) outline.needs.push_back("namespace/" + address.space);
  if (address.is_namespace() && !address.name.empty()) outline.provides.push_back("namespace/" + address.name);
  if (address.is_crd()) {
    outline.provides.push_back(fmt::format("kind/{}/{}", spec["group"].str(), spec["names"]["kind"].str()));
  }
  if (address.is("apiregistration.k8s.io", "APIService")) outline.provides.push_back("group/" + spec["group"].str());
}

// Targets that differ only in their namespace lead to one cluster.
std::string name_of_cluster(Value cluster) {
  if (cluster.contains("namespace")) cluster.erase("namespace");
  return cluster.size() == 0 ? "" : " in " + to_json(cluster);
}

}  // namespace

Outline outline_of(const Value& manifest, const Address& address, const Value& cluster,
                   const std::string& secret_space) {
  const std::string where = name_of_cluster(cluster);
  Outline outline{.ranking = ranking_in(where, tier_of(address), written_after(tier_of(address)))};
  add_containers(manifest, address, outline);
  if (!address.name.empty()) add_references(manifest, address, outline);
  for (std::vector<std::string>* tokens : {&outline.provides, &outline.needs}) {
    for (std::string& token : *tokens) token += where;
  }
  // A target's Secret is in the default cluster, which another target may name by its context.
  if (const Value& secret = cluster["kubeconfigSecret"]; secret.is_map()) {
    const std::string& space = secret.contains("namespace") ? secret["namespace"].str() : secret_space;
    outline.needs.push_back(object_token("Secret", space, secret["name"].str()));
  } else if (address.is_secret() && !address.name.empty()) {
    outline.provides.push_back(object_token("Secret", address.space, address.name));
  }
  return outline;
}

Ranking teardown_ranking(const Address& address, const Place& place) {
  return ranking_in(place.id, tier_of(address), torn_down_before(tier_of(address)));
}

}  // namespace graft::kubernetes
