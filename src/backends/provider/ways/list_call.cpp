#include <algorithm>

#include "backends/provider/ways/way.h"

namespace graft::provider {

bool fits_list_call(const ResourceType& type, const Names& declared) {
  const auto is_given = [&](const Field& argument) {
    const Field* field = type.root().part(argument.name);
    return !argument.required || is_among(argument.name, declared) || (field != nullptr && field->optional);
  };
  return type.can_be_listed() && !declared.empty() && std::ranges::all_of(type.list_call()->parts, is_given);
}

// A list may leave objects out, so only a parent's list counts as a look.
Answer by_list_call(const Inquiry& inquiry) {
  const Reader& reader = inquiry.reader;
  Value fields = inquiry.query.fields;
  if (inquiry.key || !inquiry.is_guessed || !fits_list_call(inquiry.type(), declared_names(fields))) return {};
  Value arguments = Value::map();
  for (const Field& argument : inquiry.type().list_call()->parts) {
    if (!argument.required) continue;
    if (fields[argument.name].is_null()) fields = with_planned_defaults(reader, fields);
    if (!fields[argument.name].is_string()) return {};
    arguments.set(argument.name, fields[argument.name]);
  }
  const auto list = [&](const NameParts& wanted) {
    Objects objects;
    for (const Object& listed : reader.listed(arguments)) {
      if (!differing_parts(wanted, listed, Unread::agrees).empty()) continue;
      // What a list gives may be incomplete.
      if (std::optional<Object> object = reader.by_stub(listed.instance, {})) objects.push_back(std::move(*object));
    }
    return objects;
  };
  return choose_among(inquiry, arguments, arguments.size() != 0, list).value_or(Answer());
}

}  // namespace graft::provider
