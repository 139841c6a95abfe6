#include <algorithm>

#include "backends/provider/list_cache.h"
#include "backends/provider/marker.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {
namespace {

// Tags that were given to find it by outrank a key that the cloud does not keep unique.
std::vector<NaturalKey> usable_keys(const Inquiry& inquiry, bool weak) {
  std::vector<NaturalKey> keys = NaturalKey::all_of(inquiry.type(), inquiry.query.fields);
  const bool by_tags = inquiry.query.find.contains("tags");
  std::erase_if(keys, [&](const NaturalKey& key) {
    const bool cannot_compare = key.rule().exact && inquiry.query.has_only_key;
    return !key.is_known() || cannot_compare || key.rule().weak != weak || (by_tags && (key.has_tags() || weak));
  });
  return keys;
}

}  // namespace

std::vector<NaturalKey> weak_keys(const Inquiry& inquiry) { return usable_keys(inquiry, true); }

Objects matches_of_key(const Inquiry& inquiry, const NaturalKey& declared) {
  const NaturalKey key = declared.completed(inquiry.reader);
  const auto matching = [&](const Objects& objects) {
    Objects kept;
    std::ranges::copy_if(objects, std::back_inserter(kept), [&](const Object& each) { return key.matches(each); });
    std::erase_if(kept, [&](const Object& each) {
      const bool is_own = is_among(each.tags[marker_tag].str(), inquiry.query.markers);
      return !is_own && has_another_prefix(inquiry.type(), inquiry.query.fields, each.state());
    });
    if (!key.rule().exact) return kept;
    std::erase_if(kept, [&](const Object& each) { return !has_declared_values(inquiry, each); });
    return kept;
  };
  ListCache* cache = inquiry.query.cache;
  if (cache == nullptr) return matching(key.candidates(inquiry.reader));
  // Under a key that the cloud keeps unique, one match is all there is.
  const Objects listed = key.has_tags() || key.rule().weak ? Objects() : matching(cache->listed());
  return listed.empty() ? matching(cache->all()) : listed;
}

// By the catalog's keys, or by the provider's identity schema.
Answer by_natural_key(const Inquiry& inquiry) {
  Answer answer;
  for (const NaturalKey& key : usable_keys(inquiry, false)) {
    const Objects matches = matches_of_key(inquiry, key);
    if (inquiry.is_guessed && matches.empty()) return {Answer::Kind::seems_absent, key.names()};
    // The identity leaves out a declared part, so it may lead to a namesake. The composed ids tell.
    if (inquiry.is_guessed && !differing_parts(inquiry.likely.parts(), matches.front(), Unread::agrees).empty()) {
      return {};
    }
    if (!matches.empty()) return only_match(inquiry, matches, key.names());
    if (key.shows_absence()) {
      answer = Answer::absent(key.names());
    } else if (answer.kind != Answer::Kind::absent) {
      answer = Answer::cannot_tell(fmt::format("only an index that may miss objects knows {}", key.names()));
    }
  }
  return answer;
}

}  // namespace graft::provider
