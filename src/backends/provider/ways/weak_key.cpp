#include <algorithm>

#include "backends/provider/marker.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {
namespace {

[[noreturn]] void refuse_weak_match(const Inquiry& inquiry, const NaturalKey& key, const Objects& matches) {
  const auto has_name_tag = [](const Key& each) { return is_among("tags.Name", each.fields); };
  fail(ErrorKind::terminal,
       fmt::format("{} matches {}, which is too little to tell whether it is this {}", ids_of(matches), key.names(),
                   inquiry.type().name()),
       fmt::format("adopt it with find: {{id: {}}}, or {}set adopt: false to create another", matches.front().id,
                   std::ranges::any_of(inquiry.type().entry().keys, has_name_tag) ? "declare a Name tag or " : ""));
}

}  // namespace

Answer by_weak_key(const Inquiry& inquiry) {
  const Query& query = inquiry.query;
  Answer answer;
  for (const NaturalKey& key : weak_keys(inquiry)) {
    if (!query.heeds_weak_keys) return Answer::cannot_tell("with adopt: false it is made beside any that resembles it");
    Objects matches = matches_of_key(inquiry, key);
    // The search by marker may lag this one.
    Objects own = matches;
    std::erase_if(own, [&](const Object& object) { return !is_among(object.tags[marker_tag].str(), query.markers); });
    if (!own.empty()) return only_match(inquiry, own, "its marker");
    if (query.is_another) std::erase_if(matches, query.is_another);
    if (!matches.empty()) refuse_weak_match(inquiry, key, matches);
    answer = key.shows_absence()
                 ? Answer::absent(key.names())
                 : Answer::cannot_tell(fmt::format("only an index that may miss objects knows {}", key.names()));
  }
  return answer;
}

}  // namespace graft::provider
