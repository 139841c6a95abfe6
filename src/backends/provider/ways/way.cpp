#include "backends/provider/ways/way.h"

#include <algorithm>

#include "backends/provider/marker.h"
#include "core/text.h"

namespace graft::provider {

std::string ids_of(const Objects& objects) {
  constexpr std::size_t most_listed = 20;
  Names ids;
  for (const Object& object : objects) ids.push_back(object.id);
  std::sort(ids.begin(), ids.end());
  return join_some(ids, most_listed);
}

Answer only_match(const Inquiry& inquiry, const Objects& matches, const std::string& means, Answer otherwise) {
  if (matches.empty()) return otherwise;
  if (matches.size() == 1) return Answer::found(matches.front(), means);
  fail(ErrorKind::terminal,
       fmt::format("{} objects of type {} match {}: {}", matches.size(), inquiry.type().name(), means, ids_of(matches)),
       "name the right one with find.id");
}

bool is_anothers(const Inquiry& inquiry, const Object& object) {
  const Query& query = inquiry.query;
  const std::string& marker = object.tags[marker_tag].str();
  if (marker.empty() || is_among(marker, query.markers)) return false;
  return query.is_another ? query.is_another(object) : !query.markers.empty();
}

Objects likely_matches(const Inquiry& inquiry, Objects objects) {
  std::erase_if(objects, [&](const Object& object) {
    return !differing_parts(inquiry.likely.own_names(), object, Unread::differs).empty() ||
           !differing_parts(inquiry.likely.parts(), object, Unread::agrees).empty() || is_anothers(inquiry, object);
  });
  return objects;
}

}  // namespace graft::provider
