// Deleting a Namespace or a CRD deletes all that it holds. This finds what would be lost.

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "backends/kubernetes/lasting_kinds.h"
#include "backends/kubernetes/task.h"
#include "core/text.h"
#include "core/workers.h"

namespace graft::kubernetes {
namespace {

constexpr std::size_t most_named_contents = 10;
constexpr int longest_owner_chain = 16;
constexpr std::array unused_namespaces{"kube-node-lease", "kube-public"};

struct Content {
  Address address;
  Value metadata;
  const kube::ApiResource* kind;
};

// What Kubernetes, GKE, OpenShift and Istio put into a new Namespace.
bool is_known_platform_object(const Address& address) {
  static const std::map<std::string, std::set<std::string>> names{
      {"/ConfigMap",
       {"kube-root-ca.crt", "openshift-service-ca.crt", "config-service-cabundle", "config-trusted-cabundle",
        "odh-trusted-ca-bundle", "istio-ca-root-cert", "istio-ca-crl"}},
      {"/ResourceQuota", {"gke-resource-quotas"}},
      {"/ServiceAccount", {"default"}},
      {"rbac.authorization.k8s.io/RoleBinding", {"system:deployers", "system:image-builders", "system:image-pullers"}}};
  const auto found = names.find(address.group + "/" + address.kind);
  return found != names.end() && found->second.contains(address.name);
}

// The objects that would go along with one Namespace or CRD.
class Contents {
 public:
  Contents(const Task& task, const std::vector<kube::ApiResource>& kinds, const std::string& space) : task_(task) {
    std::vector<Value::Items> lists(kinds.size());
    parallel_for(kinds.size(), 8, [&](std::size_t at) { lists[at] = list(kinds[at], space); });
    for (std::size_t at = 0; at < kinds.size(); ++at) {
      const std::string group(kube::group_of(kinds[at].api_version));
      listed_kinds_.emplace(group, kinds[at].kind);
      for (const Value& object : lists[at]) {
        const Value& metadata = object["metadata"];
        const Address address{group, kinds[at].kind, metadata["namespace"].str(), metadata["name"].str()};
        by_address_[address.str()] =
            &by_uid_.emplace(metadata["uid"].str(), Content{address, metadata, &kinds[at]}).first->second;
      }
    }
  }

  // An object whose owner is named is not named itself.
  std::vector<std::string> foreign() const {
    std::vector<std::string> roots;
    std::vector<std::string> owned;
    for (const auto& [address, content] : by_address_) {
      if (goes_anyway(*content, 0)) continue;
      const Value::Items& owners = content->metadata["ownerReferences"].items();
      const bool has_listed_owner = std::any_of(
          owners.begin(), owners.end(), [&](const Value& owner) { return by_uid_.contains(owner["uid"].str()); });
      (has_listed_owner ? owned : roots).push_back(content->address.label());
    }
    return roots.empty() ? owned : roots;
  }

 private:
  Value::Items list(const kube::ApiResource& kind, const std::string& space) const {
    try {
      return task_.client.list_all({.path = kind.collection(space), .metadata_only = true});
    } catch (const kube::ApiFailure& failure) {
      if (failure.code() != 404) throw;
      task_.client.discovery().forget(kind.api_version);
      if (task_.client.discovery().find(kind.api_version, kind.kind)) throw;
      return {};  // its CRD has just gone
    }
  }

  bool is_being_deleted(const std::string& uid) const {
    return task_.change.also_deletes && task_.change.also_deletes(uid);
  }

  bool goes_anyway(const Content& content, int depth) const {
    if (is_being_deleted(content.metadata["uid"].str()) || !content.metadata["deletionTimestamp"].is_null())
      return true;
    if (depth > longest_owner_chain) return false;
    const Value::Items& owners = content.metadata["ownerReferences"].items();
    return is_made_by_cluster(content, depth) ||
           (!owners.empty() &&
            std::all_of(owners.begin(), owners.end(), [&](const Value& owner) { return owner_goes(owner, depth); }));
  }

  bool owner_goes(const Value& owner, int depth) const {
    if (is_being_deleted(owner["uid"].str())) return true;
    if (const auto found = by_uid_.find(owner["uid"].str()); found != by_uid_.end())
      return goes_anyway(found->second, depth + 1);
    // It has gone if its kind was listed. Otherwise it lives elsewhere.
    return listed_kinds_.contains({std::string(kube::group_of(owner["apiVersion"].str())), owner["kind"].str()});
  }

  bool is_made_by_cluster(const Content& content, int depth) const {
    const Address& address = content.address;
    // These two follow another object by its name, with no owner reference.
    const auto goes_with = [&](const char* kind, const std::string& name) {
      const auto found = by_address_.find(Address{"", kind, address.space, name}.str());
      return found == by_address_.end() || goes_anyway(*found->second, depth + 1);
    };
    if (address.is("", "Endpoints")) {
      const bool has_service = by_address_.contains(Address{"", "Service", address.space, address.name}.str());
      const bool is_mirrored = content.metadata["labels"].contains("endpoints.kubernetes.io/managed-by");
      return (has_service || is_mirrored) && goes_with("Service", address.name);
    }
    if (address.is_secret()) {
      const Value& annotations = content.metadata["annotations"];
      for (const char* key :
           {"kubernetes.io/service-account.name", "openshift.io/internal-registry-auth-token.service-account"}) {
        const std::string& account = annotations[key].str();
        const bool is_generated =
            address.name.starts_with(account + "-token-") || address.name.starts_with(account + "-dockercfg-");
        if (!account.empty() && is_generated) return goes_with("ServiceAccount", account);
      }
    }
    return task_.address.is_namespace() && is_put_there_by_platform(content);
  }

  // A platform that graft does not know is told by its having filled the namespaces that nobody deploys to.
  bool is_put_there_by_platform(const Content& content) const {
    const Address& address = content.address;
    if (is_known_platform_object(address) || content.metadata["labels"].contains("olm.copiedFrom")) return true;
    if (address.holds_data()) return false;
    return std::ranges::all_of(unused_namespaces, [&](const char* space) {
      return space != address.space && names_in(*content.kind, space).contains(address.name);
    });
  }

  const std::set<std::string>& names_in(const kube::ApiResource& kind, const std::string& space) const {
    const auto [names, is_new] = names_elsewhere_.try_emplace(kind.collection(space));
    if (!is_new) return names->second;
    try {
      for (const Value& object : list(kind, space)) names->second.insert(object["metadata"]["name"].str());
    } catch (const Failure& failure) {
      if (failure.error().kind != ErrorKind::denied) throw;
    }
    return names->second;
  }

  const Task& task_;
  std::map<std::string, Content> by_uid_;
  std::map<std::string, const Content*> by_address_;
  std::set<std::pair<std::string, std::string>> listed_kinds_;
  mutable std::map<std::string, std::set<std::string>> names_elsewhere_;
};

std::vector<std::string> foreign_in_namespace(const Task& task) {
  std::vector<kube::ApiResource> kinds = lasting_kinds(task);
  std::erase_if(kinds, [](const kube::ApiResource& kind) {
    const std::string_view group = kube::group_of(kind.api_version);
    const bool is_event = kind.kind == "Event" && (group.empty() || group == "events.k8s.io");
    return !kind.namespaced || !kind.listable || !kind.deletable || is_event;
  });
  return Contents(task, kinds, task.address.name).foreign();
}

std::vector<std::string> foreign_of_crd(const Task& task) {
  const Value& crd = task.change.observed.value;
  if (crd["status"]["acceptedNames"]["kind"].str().empty()) return {};  // it never had any
  const auto kind =
      task.client.discovery().find_in_group(crd["spec"]["group"].str(), crd["spec"]["names"]["kind"].str());
  if (!kind) fail(ErrorKind::terminal, "no version of it is served");
  return Contents(task, {*kind}, "").foreign();
}

}  // namespace

Preview preview_remove(const Task& task) {
  const Address& address = task.address;
  const bool holds_objects = address.is_namespace() || address.is_crd();
  if (!holds_objects || task.subject.lifecycle.cascade || task.change.observed.terminating) return {};

  std::vector<std::string> foreign;
  try {
    foreign = address.is_namespace() ? foreign_in_namespace(task) : foreign_of_crd(task);
  } catch (const Failure& failure) {
    fail(failure.error().kind, fmt::format("cannot tell what {} holds: {}", address.label(), failure.error().message),
         "cascade: true deletes it without looking");
  }
  if (foreign.empty()) return {};
  fail(ErrorKind::terminal,
       fmt::format("{} holds objects that graft is not deleting: {}", address.label(),
                   join_some(foreign, most_named_contents)),
       "delete or move them first, or set cascade: true to delete them with it");
}

}  // namespace graft::kubernetes
