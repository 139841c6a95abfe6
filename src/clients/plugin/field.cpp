#include "clients/plugin/field.h"

#include <algorithm>

#include "core/error.h"
#include "core/json_writer.h"

namespace graft::plugin {

const Field* Field::part(std::string_view wanted) const {
  if (kind != Kind::object) return nullptr;
  const auto found = std::lower_bound(parts.begin(), parts.end(), wanted,
                                      [](const Field& field, std::string_view key) { return field.name < key; });
  return found != parts.end() && found->name == wanted ? &*found : nullptr;
}

std::vector<std::string> Field::settable_names() const {
  std::vector<std::string> names;
  for (const Field& field : parts) {
    if (field.settable()) names.push_back(field.name);
  }
  return names;
}

Field field_of_type(const Value& type) {
  using Kind = Field::Kind;
  if (type.str() == "string") return {.kind = Kind::string};
  if (type.str() == "number") return {.kind = Kind::number};
  if (type.str() == "bool") return {.kind = Kind::boolean};
  if (type.str() == "dynamic") return {.kind = Kind::dynamic};
  if (type.is_list() && type.size() >= 2) {
    const std::string& name = type.items()[0].str();
    const Value& inner = type.items()[1];
    if (name == "list") return {.kind = Kind::list, .parts = {field_of_type(inner)}};
    if (name == "set") return {.kind = Kind::set, .parts = {field_of_type(inner)}};
    if (name == "map") return {.kind = Kind::map, .parts = {field_of_type(inner)}};
    if (name == "tuple" && inner.is_list()) {
      Field tuple{.kind = Kind::tuple};
      for (const Value& item : inner.items()) tuple.parts.push_back(field_of_type(item));
      return tuple;
    }
    if (name == "object" && inner.is_map()) {
      Field object{.kind = Kind::object};
      for (const Member& member : inner.members()) {
        object.parts.push_back(field_of_type(member.value));
        object.parts.back().name = member.key;
      }
      return object;
    }
  }
  fail(ErrorKind::terminal, fmt::format("the provider uses a type that graft does not know: {}", to_json(type)));
}

}  // namespace graft::plugin
