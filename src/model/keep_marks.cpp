#include "model/keep_marks.h"

#include <array>

#include "core/path.h"
#include "core/text.h"

namespace graft {
namespace {

struct KeepMark {
  const char* map;
  const char* key;
  std::string_view word;
};

constexpr std::array<KeepMark, 7> keep_marks{{
    {"annotations", "helm.sh/resource-policy", "keep"},
    {"annotations", "argocd.argoproj.io/sync-options", "prune=false"},
    {"annotations", "argocd.argoproj.io/sync-options", "delete=false"},
    {"annotations", "kustomize.toolkit.fluxcd.io/prune", "disabled"},
    {"labels", "kustomize.toolkit.fluxcd.io/prune", "disabled"},
    {"annotations", "cli-utils.sigs.k8s.io/on-remove", "keep"},
    {"annotations", "client.lifecycle.config.k8s.io/deletion", "detach"},
}};

}  // namespace

std::optional<std::string> keep_mark_in(const Value& manifest) {
  const Value& metadata = manifest["metadata"];
  for (const KeepMark& mark : keep_marks) {
    for (const std::string& word : split(metadata[mark.map][mark.key].str(), ',')) {
      if (lower(trim(word)) == mark.word) return child_path(child_path("metadata", mark.map), mark.key);
    }
  }
  return std::nullopt;
}

}  // namespace graft
