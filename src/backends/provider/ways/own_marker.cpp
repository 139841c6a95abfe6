#include <algorithm>

#include "backends/provider/list_cache.h"
#include "backends/provider/marker.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {

Answer by_marker(const Inquiry& inquiry) {
  const Query& query = inquiry.query;
  if (query.markers.empty() || !is_sought_by_marker(inquiry.type(), inquiry.key)) return {};
  for (const std::string& marker : query.markers) {
    const Value tags = Value::map({{std::string(marker_tag), marker}});
    Objects marked;
    if (query.cache == nullptr) {
      marked = marked_with(inquiry.reader, query.fields, tags);
    } else {
      std::ranges::copy_if(query.cache->all(), std::back_inserter(marked),
                           [&](const Object& object) { return has_tags(object, tags); });
    }
    if (!marked.empty()) return only_match(inquiry, marked, "its marker");
  }
  return Answer::cannot_tell("nothing but graft's own marker would find it");
}

}  // namespace graft::provider
