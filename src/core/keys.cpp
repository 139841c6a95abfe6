#include "core/keys.h"

#include <algorithm>

#include "core/secrets.h"
#include "core/text.h"

namespace graft {

bool check_keys(const Value& map, std::string_view what, const std::vector<std::string>& known,
                Diagnostics& diagnostics) {
  if (map.is_null() || map.is_unknown()) return true;
  if (!map.is_map()) {
    diagnostics.error(map.position(), fmt::format("{} must be a map, not {}", what, map.kind_name()));
    return false;
  }
  for (const Member& member : map.members()) {
    if (std::find(known.begin(), known.end(), member.key) != known.end()) continue;
    const std::string nearest = map.sensitive() ? "" : suggest(member.key, known);
    diagnostics.error(member.value.position(), fmt::format("unknown key \"{}\" in {}", shown_key(map, member), what),
                      nearest.empty() ? "the keys are " + join_some(known, 16) : nearest);
  }
  return true;
}

}  // namespace graft
