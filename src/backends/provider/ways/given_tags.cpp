#include "backends/provider/ways/way.h"

namespace graft::provider {

Answer by_given_tags(const Inquiry& inquiry) {
  if (!inquiry.query.find.contains("tags")) return {};
  Objects tagged = inquiry.reader.by_tags(inquiry.query.find["tags"]);
  if (tagged.size() > 1 && inquiry.key && inquiry.key->is_known() && !inquiry.key->rule().weak) {
    const NaturalKey key = inquiry.key->completed(inquiry.reader);
    Objects keyed = tagged;
    std::erase_if(keyed, [&](const Object& object) { return !key.matches(object); });
    if (!keyed.empty() || !key.has_tags()) tagged = std::move(keyed);
  }
  const bool is_index = inquiry.type().finds_tags_by_index();
  return only_match(
      inquiry, tagged, "find.tags",
      is_index ? Answer::cannot_tell("only an index that may lag knows its tags") : Answer::absent("find.tags"));
}

}  // namespace graft::provider
