#include "backends/provider/naming.h"

#include <algorithm>

#include "backends/provider/derived.h"
#include "core/text.h"

namespace graft::provider {
namespace {

using Role = NamePart::Role;

// For aws_docdb_cluster: "cluster_identifier". For aws_apigatewayv2_domain_name: "domain_name".
bool is_named_after(const std::string& type, const std::string& field, const Names& endings) {
  const std::size_t cut = field.rfind('_');
  if (cut == std::string::npos || !is_among(field.substr(cut + 1), endings)) return false;
  return type.ends_with("_" + field.substr(0, cut)) || type.ends_with("_" + field);
}

bool is_its_name(const ResourceType& type, const Field& field) {
  if (is_named_after(type.name(), field.name, {"name", "identifier", "id"})) return true;
  // An SSM association has an association_name, and its `name` is its document's.
  const auto is_better_name = [&](const Field& other) {
    return other.settable() && !other.deprecated && is_named_after(type.name(), other.name, {"name"});
  };
  if (field.name == "name") return std::ranges::none_of(type.root().parts, is_better_name);
  return field.name == "identifier" ||
         (is_among(field.name, type.provider().names) && type.root().part("name") == nullptr);
}

bool names_another(const ResourceType& type, const std::string& field) {
  return is_among(split(field, '_').back(), {"name", "id", "arn", "identifier", "url"}) ||
         is_among(field, type.provider().scopes) || is_among(field, any_provider_entry().scopes);
}

bool can_be_in_id(const Value& value) {
  if (value.sensitive()) return false;
  if (value.is_unknown() || value.is_int()) return true;
  return !value.str().empty() && value.str().find_first_of("{\n") == std::string::npos;
}

void add_nested_parts(const Names& paths, Role role, const Value& fields, NameParts& parts) {
  for (const std::string& name : paths) {
    const Path path = Path::parse(name);
    const Value* value = path.steps().size() > 1 ? path.find_in(fields) : nullptr;
    if (value != nullptr && can_be_in_id(*value)) parts.push_back({path, *value, role});
  }
}

}  // namespace

NameParts name_parts(const ResourceType& type, const Value& fields) {
  NameParts parts;
  if (!fields.is_map()) return parts;
  for (const Member& member : fields.members()) {
    const Field* field = type.root().part(member.key);
    if (field == nullptr || !field->settable() || field->sensitive || !can_be_in_id(member.value) ||
        (field->kind != Field::Kind::string && field->kind != Field::Kind::number) || type.is_option(member.key) ||
        member.key == type.provider().region_field) {
      continue;
    }
    const Role role = is_its_name(type, *field)         ? Role::own_name
                      : names_another(type, member.key) ? Role::scope
                                                        : Role::trait;
    if (role != Role::trait || field->required || is_in_import_id(type, member.key))
      parts.push_back({Path() / member.key, member.value, role, field->required});
  }
  add_nested_parts(type.provider().scopes, Role::scope, fields, parts);
  add_nested_parts(type.provider().names, Role::own_name, fields, parts);
  std::stable_partition(parts.begin(), parts.end(), [](const NamePart& part) { return part.role != Role::own_name; });
  return parts;
}

NameParts with_role(const NameParts& parts, Role role) {
  NameParts kept = parts;
  std::erase_if(kept, [&](const NamePart& part) { return part.role != role; });
  return kept;
}

bool is_in_import_id(const ResourceType& type, const std::string& field) {
  return std::ranges::any_of(type.id_patterns(),
                             [&](const std::string& pattern) { return is_among(field, fields_named_in(pattern)); });
}

std::string own_name_field(const ResourceType& type) {
  for (const Field& field : type.root().parts) {
    if (field.settable() && field.kind == Field::Kind::string && is_its_name(type, field)) return field.name;
  }
  const Names& nested = type.provider().names;
  const auto is_there = [&](const std::string& path) {
    const std::size_t cut = path.find_first_of("[.");
    return cut != std::string::npos && type.root().part(path.substr(0, cut)) != nullptr;
  };
  const auto found = std::ranges::find_if(nested, is_there);
  return found == nested.end() ? "" : *found;
}

bool shows_assigned_ids(const ResourceType& type) {
  if (std::ranges::any_of(type.id_patterns(), holds_assigned_part)) return true;
  const auto is_assigned = [&](const Field& part) {
    const Field* field = type.root().part(part.name);
    const bool is_own_id = part.name == "id" || is_named_after(type.name(), part.name, {"id"});
    return part.required && is_own_id && (field == nullptr || !field->settable());
  };
  const auto asks_for_it = [&](const Field* schema) {
    return schema != nullptr && std::ranges::any_of(schema->parts, is_assigned);
  };
  return asks_for_it(type.identity()) || asks_for_it(type.data_source(type.name()));
}

bool same_name(const std::string& left, const std::string& right) {
  const auto ends_in = [](const std::string& whole, const std::string& name) {
    return whole.ends_with("/" + name) || whole.ends_with(":" + name);
  };
  return left == right || ends_in(left, right) || ends_in(right, left);
}

}  // namespace graft::provider
