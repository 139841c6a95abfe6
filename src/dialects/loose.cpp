#include "dialects/loose.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "model/stack_reader.h"

namespace graft::dialects {
namespace {

constexpr std::string_view list_suffix = "List";

void drop_server_fields(Value& manifest) {
  manifest.erase("status");
  for (const char* key : {"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
                          "deletionGracePeriodSeconds", "managedFields", "selfLink"}) {
    if (manifest["metadata"].contains(key)) manifest.edit("metadata").erase(key);
  }
  constexpr std::string_view last_applied = "kubectl.kubernetes.io/last-applied-configuration";
  if (manifest["metadata"]["annotations"].contains(last_applied)) {
    manifest.edit("metadata").edit("annotations").erase(last_applied);
  }
}

std::string required_text(const Value& holder, std::string_view key, std::string_view path, Position fallback) {
  if (!holder[key].is_null()) return holder[key].as_text();
  std::string hint = "a manifest has apiVersion, kind and metadata.name";
  if (holder.contains("generateName")) hint = "graft finds an object again by its name, so generateName cannot serve";
  for (std::size_t index = 0; holder.is_map() && index < holder.size(); ++index) {
    const Member& member = holder.members()[index];
    if (const std::string nearest = suggest(member.key, {std::string(key)}); member.key != key && !nearest.empty()) {
      fail_at(member.value.position(), fmt::format("unknown key \"{}\" in a manifest", member.key), nearest);
    }
  }
  fail_at(holder.position().known() ? holder.position() : fallback, fmt::format("this document has no {}", path), hint);
}

}  // namespace

void add_manifests(Value document, std::vector<Value>& manifests) {
  const std::string kind = document["kind"].str();
  const bool is_list_kind = kind.ends_with(list_suffix) && document.contains("items") &&
                            !document["metadata"].contains("name") &&
                            (document["items"].is_list() || document["items"].is_null());
  if (!is_list_kind && !document.is_list()) return manifests.push_back(std::move(document));
  for (Value item : (is_list_kind ? document["items"] : document).items()) {
    if (item.is_null()) continue;
    // The API server leaves these out of the items of a typed list.
    if (is_list_kind && kind != list_suffix && item.is_map() && !item.contains("kind")) {
      item.set("kind", kind.substr(0, kind.size() - list_suffix.size()));
      item.set("apiVersion", document["apiVersion"]);
    }
    add_manifests(std::move(item), manifests);
  }
}

std::optional<std::string> why_not_applied(const Value& manifest) {
  static const std::set<std::string> other_occasions{"test",        "test-success", "test-failure",  "pre-delete",
                                                     "post-delete", "pre-rollback", "post-rollback", "predelete",
                                                     "postdelete",  "syncfail"};
  const auto is_other = [](const std::string& hook) { return other_occasions.contains(lower(trim(hook))); };
  const Value& metadata = manifest["metadata"];
  for (const auto& [tool, key] : {std::pair{"Helm", "helm.sh/hook"}, {"Argo CD", "argocd.argoproj.io/hook"}}) {
    const std::string& text = metadata["annotations"][key].str();
    std::vector<std::string> hooks = split(text, ',');
    std::erase_if(hooks, [](const std::string& hook) { return trim(hook).empty(); });
    if (hooks.empty()) continue;
    if (!std::ranges::all_of(hooks, is_other)) break;
    return fmt::format("{} {} is not applied: it is a hook that {} runs only at {}", manifest["kind"].str(),
                       metadata[metadata.contains("name") ? "name" : "generateName"].str(), tool, trim(text));
  }
  return std::nullopt;
}

Resource loose_resource(Value manifest, const std::string& folder) {
  const Position position = manifest.position();
  if (!manifest.is_map()) {
    fail_at(position, fmt::format("a document must be a Stack or a manifest, and this is {}", manifest.kind_name()));
  }
  const std::string api_version = required_text(manifest, "apiVersion", "apiVersion", position);
  std::string id = lower(required_text(manifest, "kind", "kind", position));
  if (const std::size_t slash = api_version.find('/'); slash != std::string::npos)
    id += "." + api_version.substr(0, slash);
  const Value& metadata = manifest["metadata"];
  if (const Value& space = metadata["namespace"]; !space.is_null() && !space.as_text().empty())
    id += "/" + space.as_text();
  id += "/" + required_text(metadata, "name", "metadata.name", position);
  drop_server_fields(manifest);
  return read_manifest(std::move(id), std::move(manifest), folder);
}

}  // namespace graft::dialects
