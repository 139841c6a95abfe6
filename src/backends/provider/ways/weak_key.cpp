#include <algorithm>

#include "backends/provider/marker.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {

Answer among_weak_matches(const Inquiry& inquiry, Objects matches, Answer otherwise, const std::string& means) {
  const Query& query = inquiry.query;
  // The search by marker may lag this one.
  Objects own = matches;
  std::erase_if(own, [&](const Object& object) { return !is_among(object.tags[marker_tag].str(), query.markers); });
  if (!own.empty()) return only_match(inquiry, own, "its marker");
  if (query.is_another) std::erase_if(matches, query.is_another);
  if (matches.empty()) return otherwise;
  const auto has_name_tag = [](const Key& each) { return is_among("tags.Name", each.fields); };
  Error error{.message = fmt::format("{} matches {}, which is too little to tell whether it is this {}",
                                     ids_of(matches), means, inquiry.type().name()),
              .hint = fmt::format(
                  "adopt it with find: {{id: {}}}, or {}set adopt: false to create another", matches.front().id,
                  std::ranges::any_of(inquiry.type().entry().keys, has_name_tag) ? "declare a Name tag or " : "")};
  throw Doubt(std::move(error), std::move(matches), absence_by(otherwise));
}

Answer by_weak_key(const Inquiry& inquiry) {
  Answer answer;
  for (const NaturalKey& key : weak_keys(inquiry)) {
    if (!inquiry.query.heeds_weak_keys) return Answer::cannot_tell(made_beside_any);
    const Answer otherwise =
        key.shows_absence()
            ? Answer::absent(key.names())
            : Answer::cannot_tell(fmt::format("only an index that may miss objects knows {}", key.names()));
    answer = among_weak_matches(inquiry, matches_of_key(inquiry, key), otherwise, key.names());
    if (answer.object) break;
  }
  return answer;
}

}  // namespace graft::provider
