#include "backends/provider/derived.h"

#include <map>

#include "catalog/catalog.h"
#include "core/mutex.h"
#include "core/text.h"
#include "model/backend.h"

namespace graft::provider {

const Names& derived_ids(const std::string& type) {
  static Mutex mutex;
  static std::map<std::string, Names> loaded;
  const Lock lock(mutex);
  const auto [found, is_new] = loaded.try_emplace(type);
  if (is_new) found->second = read_names(catalog::load_line(fmt::format("derived/{}.yaml", provider_of(type)), type));
  return found->second;
}

bool has_passed_sweep(const std::string& type) {
  return catalog::load_line("derived/sweep.yaml", type).str() == "passed";
}

bool holds_assigned_part(const std::string& pattern) { return pattern.find(assigned_part) != std::string::npos; }

Names fields_named_in(const std::string& pattern) {
  Names fields;
  for (const std::string& piece : split(pattern, '}')) {
    const std::size_t open = piece.find('{');
    if (open == std::string::npos) continue;
    const std::string field = piece.substr(open + 1, piece.find_first_of("|:/", open) - open - 1);
    if (!field.starts_with('@')) fields.push_back(field);
  }
  return fields;
}

}  // namespace graft::provider
