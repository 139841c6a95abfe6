#include "dialects/depends_on.h"

#include <algorithm>
#include <map>
#include <optional>

#include "core/text.h"
#include "dialects/translate.h"

namespace graft::dialects {
namespace {

constexpr std::string_view depends_on_annotation = "config.kubernetes.io/depends-on";

const Value& depends_on_of(const Value& manifest) { return manifest["metadata"]["annotations"][depends_on_annotation]; }

// A graph's manifests, by what the annotation says of them.
class ManifestIndex {
 public:
  ManifestIndex(const Graph& graph, const std::string& default_namespace) {
    for (const Resource& resource : graph.resources) {
      if (resource.kind != ResourceKind::kubernetes) continue;
      const Value manifest = foresee(resource.body, graph);
      const std::string& api_version = manifest["apiVersion"].str();
      const std::size_t slash = api_version.find('/');
      const std::string group = slash == std::string::npos ? "" : api_version.substr(0, slash);
      const std::string& space = manifest["metadata"]["namespace"].str();
      const Value& name = manifest["metadata"]["name"];
      // A kind's scope is not known here, and Helm charts give namespaces to objects that have none.
      const std::string kind_and_name =
          manifest["kind"].str() + "/" + (name.is_string() ? name.str() : name.spelling());
      ids_.emplace(group + "/" + kind_and_name, resource.id);
      ids_.emplace(fmt::format("{}/namespaces/{}/{}", group, space.empty() ? default_namespace : space, kind_and_name),
                   resource.id);
    }
  }

  std::vector<std::string> ids_of(const std::string& reference) const {
    std::vector<std::string> ids;
    for (auto [at, end] = ids_.equal_range(reference); at != end; ++at) ids.push_back(at->second);
    return ids;
  }

 private:
  std::multimap<std::string, std::string> ids_;
};

bool is_object_reference(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  return (parts.size() == 3 || (parts.size() == 5 && parts[1] == "namespaces")) &&
         std::none_of(parts.begin() + 1, parts.end(), [](const std::string& part) { return part.empty(); });
}

}  // namespace

void follow_depends_on(Graph& graph, const std::string& default_namespace, Diagnostics& diagnostics) {
  std::optional<ManifestIndex> index;
  for (Resource& resource : graph.resources) {
    const Position position = depends_on_of(resource.body.source()).position();
    if (resource.kind != ResourceKind::kubernetes || depends_on_of(resource.body.source()).is_null()) continue;
    if (!index) index.emplace(graph, default_namespace);
    for (const std::string& item : split(depends_on_of(foresee(resource.body, graph)).str(), ',')) {
      const std::string reference(trim(item));
      if (reference.empty()) continue;
      const std::vector<std::string> ids = index->ids_of(reference);
      if (!is_object_reference(reference)) {
        diagnostics.error(position, fmt::format("{} cannot hold \"{}\"", depends_on_annotation, reference),
                          "write GROUP/KIND/NAME or GROUP/namespaces/NAMESPACE/KIND/NAME; the core group is empty");
      } else if (ids.empty()) {
        diagnostics.warn(position, fmt::format("{} depends on {}, which is not in the stack", resource.id, reference),
                         "graft does not wait for it");
      }
      resource.depends_on.insert(resource.depends_on.end(), ids.begin(), ids.end());
    }
  }
}

}  // namespace graft::dialects
