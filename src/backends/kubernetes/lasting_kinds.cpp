#include "backends/kubernetes/lasting_kinds.h"

#include <set>

namespace graft::kubernetes {
namespace {

constexpr int service_unavailable = 503;

bool is_being_unregistered(const Task& task, const std::string& group, const std::string& version) {
  const std::optional<Value> registration =
      task.client.get("/apis/apiregistration.k8s.io/v1/apiservices/" + http::escape(version + "." + group));
  return !registration ||
         (task.change.also_deletes && task.change.also_deletes((*registration)["metadata"]["uid"].str()));
}

}  // namespace

std::vector<kube::ApiResource> lasting_kinds(const Task& task) {
  kube::Discovery& discovery = task.client.discovery();
  try {
    return discovery.all_kinds();
  } catch (const kube::ApiFailure& failure) {
    if (failure.code() != service_unavailable) throw;
  }
  std::vector<kube::ApiResource> kinds = discovery.kinds_of("v1");
  const Value index = task.client.call({.path = "/apis"});
  for (const Value& group : index["groups"].items()) {
    std::set<std::string> seen;
    for (const Value& version : group["versions"].items()) {
      try {
        for (kube::ApiResource& kind : discovery.kinds_of(version["groupVersion"].str())) {
          if (seen.insert(kind.plural).second) kinds.push_back(std::move(kind));
        }
      } catch (const kube::ApiFailure&) {
        if (!is_being_unregistered(task, group["name"].str(), version["version"].str())) throw;
      }
    }
  }
  return kinds;
}

}  // namespace graft::kubernetes
