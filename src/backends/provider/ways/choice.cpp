// Which of several objects a declaration means, where no id says it.

#include <algorithm>

#include "backends/provider/update_plan.h"
#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"
#include "backends/provider/witnesses.h"

namespace graft::provider {
namespace {

bool has_another_name_tag(const Inquiry& inquiry, const Object& object) {
  const Value& name = inquiry.query.fields[inquiry.type().tags()]["Name"];
  return name.is_string() && object.tags.contains("Name") && object.tags["Name"] != name;
}

bool declares_more_than(const Inquiry& inquiry, const Value& given) {
  const ResourceType& type = inquiry.type();
  return std::ranges::any_of(inquiry.query.fields.members(), [&](const Member& field) {
    return !field.value.is_null() && !given.contains(field.key) && field.key != type.tags() &&
           field.key != type.provider().region_field && !type.is_option(field.key);
  });
}

}  // namespace

bool has_declared_values(const Inquiry& inquiry, Object object) {
  const Value& fields = inquiry.query.fields;
  if (has_another_name_tag(inquiry, object) || is_anothers(inquiry, object)) return false;
  heed_witnesses(inquiry.type(), fields, object);
  UpdateRequest request{.differences = find_differences(inquiry.type(), fields, object.state()), .declared = fields};
  // A new revision does no harm, and is the only way to be sure of a value that cannot be read.
  if (inquiry.type().is_always_new() && std::ranges::any_of(request.differences, &Difference::unreadable)) return false;
  std::erase_if(request.differences,
                [&](const Difference& each) { return each.unreadable || inquiry.type().is_create_only(each.field); });
  // The provider may take two spellings for one value.
  bool agrees = request.differences.empty();
  if (!agrees) is_understood([&] { agrees = plan_update(inquiry.reader, object, request).changes.empty(); });
  return agrees;
}

std::optional<Answer> choose_among(const Inquiry& inquiry, const Value& given, bool is_complete,
                                   const std::function<Objects(const NameParts& wanted)>& list) {
  const LikelyKey& key = inquiry.likely;
  const bool is_named = !key.own_names().empty();
  NameParts parts = key.parts();
  if (!is_named) parts.insert(parts.end(), key.changeable().begin(), key.changeable().end());
  const bool is_keyed = is_named || parts.size() >= 2;
  const bool can_compare = !inquiry.query.has_only_key && !inquiry.query.fields.contains_unknown();
  const auto is_unknown = [](const NamePart& part) { return part.value.is_unknown(); };
  if (std::ranges::any_of(parts, is_unknown) || !(is_keyed || (can_compare && declares_more_than(inquiry, given)))) {
    return std::nullopt;
  }
  Objects objects;
  if (!is_understood([&] { objects = list(parts); })) return std::nullopt;
  NameParts own_parts = parts;
  std::erase_if(own_parts, [&](const NamePart& part) { return given.contains(part.path.str()); });
  objects = likely_matches(inquiry, std::move(objects));
  std::erase_if(objects, [&](const Object& object) {
    // An API's root has neither a parent nor a path, and is not therefore every resource of it.
    const bool says_nothing = is_keyed &&
                              differing_parts(own_parts, object, Unread::differs).size() == own_parts.size() &&
                              !own_parts.empty();
    return says_nothing || !differing_parts(parts, object, Unread::agrees).empty() ||
           (!is_named && has_another_name_tag(inquiry, object));
  });
  if (!is_keyed || (objects.size() > 1 && can_compare)) {
    Objects equal = objects;
    std::erase_if(equal, [&](const Object& object) { return !has_declared_values(inquiry, object); });
    if (!is_keyed || !equal.empty()) objects = std::move(equal);
  }
  const std::string means = is_keyed ? names_of(is_named ? key.own_names() : parts) : "its declared values";
  if (!is_complete)
    return only_match(inquiry, objects, means, Answer::cannot_tell("the list of its type may leave objects out"));
  return only_match(inquiry, objects, means, {is_keyed ? Answer::Kind::absent : Answer::Kind::probably_absent, means});
}

}  // namespace graft::provider
