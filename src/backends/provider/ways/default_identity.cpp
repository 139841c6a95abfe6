#include <algorithm>

#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {

bool fits_default_identity(const ResourceType& type, const Names& declared) {
  if (type.identity() == nullptr || shows_assigned_ids(type)) return false;
  const std::string own_name = own_name_field(type);
  const auto is_declared = [&](const Field& part) { return is_among(part.name, declared); };
  const auto may_have_value = [&](const Field& part) {
    const Field* field = type.root().part(part.name);
    return !part.required || is_declared(part) || (field != nullptr && field->optional && part.name != own_name);
  };
  const std::vector<Field>& parts = type.identity()->parts;
  return std::ranges::all_of(parts, may_have_value) && std::ranges::any_of(parts, is_declared);
}

// By an identity of which the provider fills in a part, as it does the bus of an event target.
Answer by_default_identity(const Inquiry& inquiry) {
  const ResourceType& type = inquiry.type();
  if (inquiry.key || !fits_default_identity(type, declared_names(inquiry.query.fields))) return {};
  const std::optional<NaturalKey> key =
      NaturalKey::of(type, with_planned_defaults(inquiry.reader, inquiry.query.fields));
  if (!key || !key->is_identity() || !key->is_known()) return {};
  Objects matches;
  if (!is_understood([&] { matches = matches_of_key(inquiry, *key); })) return {};
  const NameParts scopes = with_role(inquiry.likely.parts(), NamePart::Role::scope);
  if (!matches.empty()) {
    const bool is_namesake = !differing_parts(scopes, matches.front(), Unread::agrees).empty();
    return is_namesake ? Answer() : Answer::found(std::move(matches.front()), key->names());
  }
  return holds_whole_name(inquiry, declared_names(key->fields())) ? Answer::absent(key->names()) : Answer();
}

}  // namespace graft::provider
