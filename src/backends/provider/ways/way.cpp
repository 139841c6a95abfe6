#include "backends/provider/ways/way.h"

#include <algorithm>

#include "backends/provider/marker.h"
#include "core/text.h"

namespace graft::provider {

Guess Inquiry::import_once(const NameParts& parts, const StubMaker& make_stub, const std::string& id) const {
  const auto known = imported.find(id);
  return known != imported.end() ? known->second : imported[id] = try_guess(reader, parts, make_stub, id);
}

std::string ids_of(const Objects& objects) {
  constexpr std::size_t most_listed = 20;
  Names ids;
  for (const Object& object : objects) ids.push_back(object.id);
  std::sort(ids.begin(), ids.end());
  return join_some(ids, most_listed);
}

Absent absence_by(const Answer& answer) {
  if (answer.kind == Answer::Kind::cannot_tell) return Absent::not_looked_for(answer.text);
  return (answer.kind == Answer::Kind::absent ? Absent::shown_by : Absent::suggested_by)("by " + answer.text);
}

Answer only_match(const Inquiry& inquiry, const Objects& matches, const std::string& means, Answer otherwise) {
  if (matches.empty()) return otherwise;
  if (matches.size() == 1) return Answer::found(matches.front(), means);
  throw Doubt({.message = fmt::format("{} objects of type {} match {}: {}", matches.size(), inquiry.type().name(),
                                      means, ids_of(matches)),
               .hint = "name the right one with find.id"},
              matches);
}

bool tells_objects_apart(const ResourceType& type, const NamePart& part) {
  if (part.role != NamePart::Role::scope) return part.role == NamePart::Role::own_name;
  const std::string name = part.path.str();
  return !type.provider().whole_identities && !name.ends_with("_arn") && !name.ends_with("key_id");
}

bool holds_whole_name(const Inquiry& inquiry, const Names& fields) {
  return std::ranges::all_of(inquiry.likely.parts(), [&](const NamePart& part) {
    // An id that holds one parent would hold any other that it needs.
    const bool is_no_parent = fields.size() > 1 && part.is_required && part.role == NamePart::Role::scope;
    return is_no_parent || !tells_objects_apart(inquiry.type(), part) || is_among(part.path.str(), fields) ||
           is_among(part.path.str(), inquiry.type().provider().unspelt_scopes);
  });
}

Names declared_names(const Value& fields) {
  Names names;
  if (!fields.is_map()) return names;
  for (const Member& field : fields.members()) {
    if (!field.value.is_null()) names.push_back(field.key);
  }
  return names;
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
