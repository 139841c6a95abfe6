#include "backends/kubernetes/kinds.h"

#include "backends/kubernetes/builtin_kinds.h"
#include "backends/kubernetes/schema_cache.h"
#include "core/text.h"

namespace graft::kubernetes {

std::optional<Form> Kinds::form_of(const std::string& api_version, const std::string& kind, bool fresh) {
  const Key key{api_version, kind};
  {
    const Lock lock(mutex_);
    if (const auto found = declared_.find(key); found != declared_.end()) return found->second;
    if (const auto found = published_.find(key); found != published_.end() && !fresh) return found->second;
  }
  const std::optional<kube::ApiResource> resource = client_.discovery().find(api_version, kind);
  if (!resource) return std::nullopt;
  const std::shared_ptr<const Schema> schema = published_schema(client_, api_version, fresh);
  const Type* type = schema ? schema->find(api_version, kind) : nullptr;
  Form form{type != nullptr ? std::shared_ptr<const Type>(schema, type) : Schema::custom({}), resource->namespaced};
  const Lock lock(mutex_);
  return published_[key] = std::move(form);
}

void Kinds::learn_from_crd(const Value& crd) {
  const Value& spec = crd["spec"];
  if (!spec["versions"].is_list() || !spec["scope"].is_string() || spec.contains_unknown()) return;
  for (const Value& version : spec["versions"].items()) {
    if (!version["served"].is_true()) continue;
    Form form{Schema::custom(version["schema"]["openAPIV3Schema"]), spec["scope"].str() == "Namespaced"};
    const Lock lock(mutex_);
    declared_[{spec["group"].str() + "/" + version["name"].str(), spec["names"]["kind"].str()}] = std::move(form);
  }
}

void Kinds::note_updated_crd(const Value& crd) {
  const Lock lock(mutex_);
  updated_[{crd["spec"]["group"].str(), crd["spec"]["names"]["kind"].str()}] = client_.time().now();
}

bool Kinds::may_be_outdated(const std::string& group, const std::string& kind) {
  constexpr std::chrono::seconds longest_lag{20};
  const Lock lock(mutex_);
  const auto found = updated_.find({group, kind});
  return found != updated_.end() && client_.time().now() < found->second + longest_lag;
}

std::shared_ptr<const kube::ApiResource> Kinds::resource_of(const std::string& group, const std::string& kind,
                                                            const std::string& api_version) {
  const Key key{api_version.empty() ? group + "/" : api_version, kind};
  {
    const Lock lock(mutex_);
    if (const auto found = resources_.find(key); found != resources_.end()) return found->second;
  }
  std::optional<kube::ApiResource> resource;
  if (!api_version.empty()) resource = client_.discovery().find(api_version, kind);
  if (!resource) resource = client_.discovery().find_in_group(group, kind);
  if (!resource) return nullptr;
  auto shared = std::make_shared<const kube::ApiResource>(std::move(*resource));
  const Lock lock(mutex_);
  // A stand-in version is not kept, since the wanted one may be served later in the run.
  if (api_version.empty() || shared->api_version == api_version) return resources_.emplace(key, shared).first->second;
  return shared;
}

void Kinds::forget(const kube::ApiResource& resource) {
  client_.discovery().forget(resource.api_version);
  const Lock lock(mutex_);
  std::erase_if(resources_, [&](const auto& entry) { return entry.second->kind == resource.kind; });
}

std::string Kinds::hint_for_unknown(const std::string& api_version, const std::string& kind) {
  if (const auto other = client_.discovery().find_in_group(std::string(kube::group_of(api_version)), kind)) {
    return "it is served as " + other->api_version;
  }
  if (const std::string usual = usual_api_version(kind); !usual.empty() && usual != api_version) {
    return "its apiVersion is usually " + usual;
  }
  std::vector<std::string> names;
  for (const kube::ApiResource& resource : client_.discovery().kinds_of(api_version)) names.push_back(resource.kind);
  const std::string near = suggest(kind, names);
  return near.empty() ? "install its CustomResourceDefinition first, or add that to the stack" : near;
}

void Kinds::learn_default(std::string text) {
  const Lock lock(mutex_);
  defaults_.insert(std::move(text));
}

bool Kinds::is_default(const std::string& text) {
  const Lock lock(mutex_);
  return defaults_.contains(text);
}

}  // namespace graft::kubernetes
