#include "clients/kube/discovery.h"

#include <algorithm>
#include <set>

#include "core/workers.h"

namespace graft::kube {
namespace {

constexpr Duration usual_age = std::chrono::minutes(1);
constexpr Duration age_when_missing = std::chrono::seconds(1);

bool is_subresource(const Value& entry) { return entry["name"].str().find('/') != std::string::npos; }

ApiResource resource_from(const std::string& api_version, const Value& entry) {
  const Value::Items& verbs = entry["verbs"].items();
  const auto has = [&](std::string_view verb) {
    return std::any_of(verbs.begin(), verbs.end(), [&](const Value& item) { return item.str() == verb; });
  };
  return {api_version, entry["kind"].str(), entry["name"].str(), entry["namespaced"].is_true(),
          has("list"), has("delete")};
}

// The preferred one first.
std::vector<std::string> versions_in(const Value& group) {
  std::vector<std::string> versions;
  for (const Value& version : group["versions"].items()) {
    const bool preferred = version == group["preferredVersion"];
    versions.insert(preferred ? versions.begin() : versions.end(), version["groupVersion"].str());
  }
  return versions;
}

}  // namespace

std::string_view group_of(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

std::string api_path(std::string_view api_version) {
  const std::string_view group = group_of(api_version);
  if (group.empty()) return "/api/" + http::escape(api_version);
  return fmt::format("/apis/{}/{}", http::escape(group), http::escape(api_version.substr(group.size() + 1)));
}

std::string ApiResource::collection(std::string_view space) const {
  const std::string scope = namespaced && !space.empty() ? "/namespaces/" + http::escape(space) : "";
  return fmt::format("{}{}/{}", api_path(api_version), scope, http::escape(plural));
}

std::string ApiResource::path(std::string_view space, std::string_view name) const {
  return collection(space) + "/" + http::escape(name);
}

Value Discovery::document(const std::string& path, Duration oldest, bool may_be_denied) {
  std::shared_ptr<Answer> answer;
  {
    const Lock lock(mutex_);
    std::shared_ptr<Answer>& kept = answers_[path];
    if (!kept) kept = std::make_shared<Answer>();
    answer = kept;
  }
  const Lock lock(answer->mutex);  // those who want the same document wait for one request
  if (!answer->time || client_.time().now() - *answer->time > oldest) {
    try {
      answer->document = client_.get(path).value_or(Value());
      answer->time = client_.time().now();
    } catch (const ApiFailure& failure) {
      if (!may_be_denied || failure.code() != 403) throw;
      // A server that is starting denies everything for a moment. So what was known stays, and is soon asked again.
      answer->time = client_.time().now() - usual_age + age_when_missing;
    }
  }
  return answer->document;
}

void Discovery::forget(const std::string& api_version) {
  const Lock lock(mutex_);
  answers_.erase(api_path(api_version));
  answers_.erase("/apis/" + http::escape(group_of(api_version)));
  answers_.erase("/openapi/v3");
}

std::optional<ApiResource> Discovery::find(const std::string& api_version, const std::string& kind) {
  for (const Duration oldest : {usual_age, age_when_missing}) {
    const Value served = document(api_path(api_version), oldest);
    for (const Value& entry : served["resources"].items()) {
      if (entry["kind"].str() == kind && !is_subresource(entry)) return resource_from(api_version, entry);
    }
  }
  return std::nullopt;
}

std::vector<std::string> Discovery::versions_of(const std::string& group, Duration oldest) {
  if (group.empty()) return {"v1"};
  return versions_in(document("/apis/" + http::escape(group), oldest));
}

std::optional<ApiResource> Discovery::find_in_group(const std::string& group, const std::string& kind) {
  for (const Duration oldest : {usual_age, age_when_missing}) {
    for (const std::string& version : versions_of(group, oldest)) {
      if (auto found = find(version, kind)) return found;
    }
  }
  // A proxy that answers 404 to everything must not make every object look absent.
  if (document("/api/v1", usual_age)["resources"].size() == 0) {
    fail(ErrorKind::terminal, fmt::format("{} does not answer as a Kubernetes API server", client_.config().server));
  }
  return std::nullopt;
}

std::vector<ApiResource> Discovery::kinds_of(const std::string& api_version) {
  std::vector<ApiResource> kinds;
  const Value served = document(api_path(api_version), age_when_missing);
  for (const Value& entry : served["resources"].items()) {
    if (!is_subresource(entry)) kinds.push_back(resource_from(api_version, entry));
  }
  return kinds;
}

std::vector<ApiResource> Discovery::all_kinds() {
  std::vector<std::string> versions{"v1"};
  const Value index = client_.call({.path = "/apis"});
  for (const Value& group : index["groups"].items()) {
    for (std::string& version : versions_in(group)) versions.push_back(std::move(version));
  }
  std::vector<std::vector<ApiResource>> served(versions.size());
  parallel_for(versions.size(), 8, [&](std::size_t at) { served[at] = kinds_of(versions[at]); });

  std::vector<ApiResource> kinds;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& version : served) {
    for (const ApiResource& resource : version) {
      if (seen.emplace(group_of(resource.api_version), resource.plural).second) kinds.push_back(resource);
    }
  }
  return kinds;
}

std::string Discovery::schema_path(const std::string& api_version, bool fresh) {
  for (const Duration oldest : {fresh ? age_when_missing : usual_age, age_when_missing}) {
    const Value index = document("/openapi/v3", oldest, true);
    const std::string& path = index["paths"][api_path(api_version).substr(1)]["serverRelativeURL"].str();
    if (path.starts_with("/openapi/")) return path;
  }
  return {};
}

std::string Discovery::cluster_uid() {
  return document("/api/v1/namespaces/kube-system", usual_age, true)["metadata"]["uid"].str();
}

}  // namespace graft::kube
