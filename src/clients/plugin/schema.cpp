#include "clients/plugin/schema.h"

#include <algorithm>

#include "clients/plugin/schema_cache.h"
#include "core/error.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::plugin {
namespace {

enum Nesting { nested_list = 2, nested_set = 3, nested_map = 4 };

Field object_of(std::vector<Field> parts) {
  std::sort(parts.begin(), parts.end(), [](const Field& left, const Field& right) { return left.name < right.name; });
  return {.kind = Field::Kind::object, .parts = std::move(parts)};
}

Field nest(Field object, int nesting) {
  switch (nesting) {
    case nested_list: return {.kind = Field::Kind::list, .parts = {std::move(object)}};
    case nested_set: return {.kind = Field::Kind::set, .parts = {std::move(object)}};
    case nested_map: return {.kind = Field::Kind::map, .parts = {std::move(object)}};
    default: return object;
  }
}

Field parse_type(const std::string& json) { return field_of_type(input::parse_json(json, "the provider's schema")); }

Field decode_attribute(const std::string& bytes, int protocol) {
  const auto attribute = decode_schema_part<wire::Attribute>(bytes);
  Field field = attribute.type().empty() ? Field{} : parse_type(attribute.type());
  if (protocol == 5) {
    field.write_only = decode_schema_part<wire::AttributeTail5>(bytes).write_only();
  } else {
    const auto tail = decode_schema_part<wire::AttributeTail6>(bytes);
    if (tail.has_nested()) {
      std::vector<Field> parts;
      for (const std::string& part : tail.nested().attributes()) parts.push_back(decode_attribute(part, protocol));
      field = nest(object_of(std::move(parts)), tail.nested().nesting());
    }
    field.write_only = tail.write_only();
  }
  field.name = attribute.name();
  field.required = attribute.required();
  field.optional = attribute.optional();
  field.computed = attribute.computed();
  field.sensitive = attribute.sensitive() || field.write_only;
  field.deprecated = attribute.deprecated();
  return field;
}

Field decode_block(const wire::Block& block, int protocol) {
  std::vector<Field> parts;
  for (const std::string& attribute : block.attributes()) parts.push_back(decode_attribute(attribute, protocol));
  for (const wire::NestedBlock& nested : block.blocks()) {
    Field field = nest(decode_block(nested.block(), protocol), nested.nesting());
    field.name = nested.name();
    field.block = true;
    field.deprecated = nested.block().deprecated();
    field.required = nested.min_items() > 0;
    field.single = field.is_sequence() && nested.max_items() == 1;
    parts.push_back(std::move(field));
  }
  return object_of(std::move(parts));
}

TypeSchema decode_type(const std::string& bytes, int protocol) {
  const auto schema = decode_schema_part<wire::Schema>(bytes);
  return {schema.version(), decode_block(schema.block(), protocol)};
}

TypeSchema decode_resource(const std::string& bytes, int protocol) {
  TypeSchema schema = decode_type(bytes, protocol);
  // The older SDK calls every type's `id` optional, though none can be set.
  for (Field& field : schema.root.parts) {
    if (field.name == "id" && field.computed) field.optional = false;
  }
  return schema;
}

TypeSchema decode_identity(const std::string& bytes) {
  const auto schema = decode_schema_part<wire::IdentitySchema>(bytes);
  std::vector<Field> parts;
  for (const wire::IdentityAttribute& attribute : schema.attributes()) {
    parts.push_back(parse_type(attribute.type()));
    parts.back().name = attribute.name();
    parts.back().required = attribute.required();
  }
  return {0, object_of(std::move(parts))};
}

}  // namespace

ProviderSchema::ProviderSchema(Installed provider, const process::Environment& environment)
    : installed_(std::move(provider)) {
  const wire::SchemaCache cache = load_schemas(installed_, environment);
  auto schemas = decode_schema_part<wire::Schemas>(cache.schemas());
  auto identities = decode_schema_part<wire::IdentitySchemas>(cache.identities());
  protocol_ = cache.protocol();
  config_ = decode_type(schemas.provider(), protocol_).root;
  plans_destroy_ = schemas.abilities().plans_destroy();
  must_be_asked_ = !schemas.abilities().schema_call_optional();

  const auto keep = [&](Section section, auto* entries) {
    for (wire::Named& entry : *entries) slots(section)[entry.name()].encoded = std::move(*entry.mutable_content());
  };
  keep(Section::resource, schemas.mutable_resources());
  keep(Section::data_source, schemas.mutable_data_sources());
  keep(Section::list, schemas.mutable_lists());
  keep(Section::identity, identities.mutable_identities());
}

const TypeSchema* ProviderSchema::find(Section section, const std::string& type) const {
  const auto found = slots(section).find(type);
  if (found == slots(section).end()) return nullptr;
  Slot& slot = found->second;
  const Lock lock(mutex_);
  if (!slot.decoded) {
    slot.decoded = section == Section::identity   ? decode_identity(slot.encoded)
                   : section == Section::resource ? decode_resource(slot.encoded, protocol_)
                                                  : decode_type(slot.encoded, protocol_);
  }
  return &*slot.decoded;
}

const TypeSchema& ProviderSchema::get(Section section, const std::string& type) const {
  if (const TypeSchema* schema = find(section, type)) return *schema;
  fail(ErrorKind::input,
       fmt::format("the {} provider {} has no {} \"{}\"", installed_.name, installed_.version,
                   section == Section::data_source ? "data source" : "type", type),
       suggest(type, names(section)));
}

std::vector<std::string> ProviderSchema::names(Section section) const {
  std::vector<std::string> all;
  for (const auto& slot : slots(section)) all.push_back(slot.first);
  return all;
}

}  // namespace graft::plugin
