#include <algorithm>

#include "backends/provider/ways/way.h"
#include "core/text.h"

namespace graft::provider {
namespace {

// "states:activity", from an id that is an ARN. Empty if neither that nor its entry tells.
std::string type_in_tagging_api(const ResourceType& type) {
  if (!type.entry().arn_type.empty()) return type.entry().arn_type;
  for (const std::string& pattern : type.id_patterns()) {
    const Names parts = split(pattern, ':');
    if (parts.size() < 6 || parts.front() != "arn" || parts[5].starts_with('{')) continue;
    return parts[2] + ":" + parts[5].substr(0, parts[5].find('/'));
  }
  return {};
}

}  // namespace

// For an object whose id the cloud assigns and that nothing lists: among those of its type that have had a tag, or
// among those of its service that have the declared tags.
Answer by_tag_index(const Inquiry& inquiry) {
  const ResourceType& type = inquiry.type();
  if (!inquiry.is_guessed || inquiry.key || !type.can_be_found_by_tags() || !type.finds_tags_by_index()) return {};
  const bool is_named = !inquiry.likely.own_names().empty();
  const Value& declared = inquiry.query.fields[type.tags()];
  const std::string arn_type = type_in_tagging_api(type);
  const Value tags = is_named && !arn_type.empty() ? Value() : declared;
  if (tags.contains_unknown() || (tags.size() == 0 && (arn_type.empty() || !is_named))) return {};
  const std::string filter = arn_type.empty() ? split(type.name(), '_').at(1) : arn_type;
  if (filter == "ec2") return {};  // it has too many kinds of object to try each as this type
  const auto list = [&](const NameParts&) {
    Objects objects = inquiry.reader.in_tagging_api(filter, tags);
    // Tags that many share say too little of an object with no name.
    if (!is_named) std::erase_if(objects, [&](const Object& object) { return !has_declared_values(inquiry, object); });
    return objects;
  };
  Answer answer = choose_among(inquiry, Value::map(), false, list).value_or(Answer());
  return answer.object ? answer : Answer::cannot_tell("the tagging API knows only objects that have had a tag");
}

}  // namespace graft::provider
