#include "backends/provider/declaration.h"

#include <algorithm>

#include "backends/provider/collections.h"
#include "backends/provider/differences.h"
#include "backends/provider/entries.h"
#include "backends/provider/lookup.h"
#include "backends/provider/marker.h"
#include "backends/provider/naming.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/typing.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "documents/document.h"

namespace graft::provider {
namespace {

Value read_find(const ResourceType& type, const Value& written, Diagnostics& diagnostics) {
  static const Field schema{
      .kind = Field::Kind::object,
      .parts = {{.name = "id", .kind = Field::Kind::string},
                {.name = "tags", .kind = Field::Kind::map, .parts = {{.kind = Field::Kind::string}}}}};
  if (written.is_null()) return {};
  const std::size_t errors = diagnostics.errors().size();
  Value find = with_types(written, schema, "`find`", Secrets::only_in_sensitive_fields, diagnostics);
  if (find.is_unknown() || diagnostics.errors().size() != errors) return find;
  if (type.provider().ledger_only) {
    diagnostics.error(written.position(),
                      fmt::format("{} lives only in the ledger, so there is nothing to find", type.name()));
  } else if (find.size() != 1 || find["id"] == Value("") || find["tags"] == Value::map()) {
    diagnostics.error(written.position(), "`find` takes either an id or some tags",
                      "write {id: ID} or {tags: {KEY: VALUE}}");
  } else if (find.contains("tags") && !type.can_be_found_by_tags()) {
    diagnostics.error(written.position(), fmt::format("{} cannot be looked for by its tags", type.name()),
                      "use find.id");
  }
  return find;
}

void check_tags(const ResourceType& type, const Value& fields, Diagnostics& diagnostics) {
  for (const std::string_view key : {marker_tag, token_tag}) {
    if (const Value* tag = fields[type.tags()].find(key)) {
      diagnostics.error(tag->position(), fmt::format("the tag {} is graft's own", key), "remove it");
    }
  }
  for (const std::string& name : type.provider().all_tags) {
    if (const Value* field = fields.find(name)) {
      diagnostics.error(field->position(), fmt::format("{} of {} cannot be set", name, type.name()),
                        "use " + type.tags());
    }
  }
}

// A stack's default names fields that most types lack, so only a near miss is worth a word.
void check_exclusive(const ResourceType& type, const Subject& subject, Diagnostics& diagnostics) {
  for (const std::string& path : subject.lifecycle.exclusive) {
    const std::string field = path.substr(0, path.find_first_of(".["));
    if (type.root().part(field) != nullptr) continue;
    const std::string hint = suggest(field, type.root().settable_names());
    if (hint.empty()) continue;
    diagnostics.warn(subject.position, fmt::format("lifecycle exclusive names {}, which {} lacks", field, type.name()),
                     hint);
  }
}

Value own_fields_of(const ResourceType& type, const Value& fields, const std::optional<NaturalKey>& key) {
  if (!fields.is_map()) return fields;
  Value own = fields;
  std::erase_if(own.edit_members(), [&](const Member& field) {
    return type.is_option(field.key) || field.key == type.provider().region_field;
  });
  if (key) {
    for (const Names& parts : {key->rule().fields, key->rule().optional, key->rule().given}) {
      for (const std::string& part : parts) Path::parse(part).erase_in(own);
    }
  } else if (!type.catalogued()) {
    for (const NamePart& part : name_parts(type, fields)) {
      if (part.role == NamePart::Role::own_name || (part.role == NamePart::Role::scope && part.is_required))
        part.path.erase_in(own);
    }
  }
  if (own[type.tags()] == Value::map()) own.erase(type.tags());
  return own;
}

// What would let it be looked for.
std::string hint_for_unseen(const ResourceType& type) {
  Names needed;
  if (!type.entry().keys.empty()) {
    needed = type.entry().keys.front().fields;
    std::ranges::copy(type.entry().keys.front().given, std::back_inserter(needed));
  } else if (const std::string name = own_name_field(type); !name.empty()) {
    if (can_be_looked_for(type, Value::map({{name, "any"}}), {})) needed = {name};
  }
  if (needed.empty()) return std::string(unseen_hint);
  return fmt::format("declare {}, or {}", join(needed, " and "), unseen_hint);
}

// The position of the innermost declared value on the way to `path`.
Position position_of(const Path& path, const Subject& subject) {
  Position position = subject.position;
  Path reached;
  for (const Path::Step& step : path.steps()) {
    reached = std::visit([&](const auto& next) { return reached / next; }, step);
    const Value* part = reached.find_in(subject.body["fields"]);
    if (part != nullptr && part->position().known()) position = part->position();
  }
  return position;
}

}  // namespace

Value read_body(const ResourceType& type, const Subject& subject, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.errors().size();
  const Value& written = subject.body.is_unknown() ? subject.body : subject.body["fields"];
  const Value fields = with_types(written, type.root(), type.name(), Secrets::only_in_sensitive_fields, diagnostics);
  const Value find = read_find(type, subject.body["find"], diagnostics);
  check_tags(type, fields, diagnostics);
  check_exclusive(type, subject, diagnostics);
  diagnostics.attempt(subject.position, [&] { declared_entries(type, fields, {}); });

  const bool is_sound = diagnostics.errors().size() == errors && !fields.is_unknown();
  if (is_sound && subject.lifecycle.adopt && !type.provider().ledger_only && !can_be_looked_for(type, fields, find)) {
    diagnostics.error(subject.position,
                      fmt::format("{} cannot be looked for{}, so graft cannot tell whether it exists", type.name(),
                                  type.entry().keys.empty() ? "" : " without its key"),
                      hint_for_unseen(type));
  }
  return placed(Value::map({{"fields", fields}, {"find", find}, {"traces", subject.body["traces"]}}),
                subject.body.position());
}

void describe_subject(const ResourceType& type, const Value& default_tags, Subject& subject) {
  const Value& fields = subject.body["fields"];
  const Value& find = subject.body["find"];
  const std::optional<NaturalKey> key = NaturalKey::of(type, fields);
  std::string identity = key ? key->address() : "";
  std::string name = key ? key->values() : "";
  subject.address_is_whole = !key || key->address_is_whole();
  if (key && key->is_identity() && !type.provider().whole_identities) {
    // An identity may leave out a parent.
    for (const NamePart& part : with_role(name_parts(type, fields), NamePart::Role::scope)) {
      if (key->fields().contains(part.path.str()) || !part.path.str().ends_with("name")) continue;
      subject.address_is_whole = false;
      if (!part.value.is_unknown()) name += " " + part.text();
    }
  }
  if (find.contains("id")) {
    name = find["id"].str();
    identity = name.empty() ? "" : "id=" + to_json(name);
  }
  const Value& region = fields[type.provider().region_field];
  if (!identity.empty() && !region.is_unknown()) {
    subject.address = fmt::format("{} {}{}{}", type.name(), identity, region.is_null() ? "" : " @", region.str());
  }
  subject.label = name.empty() ? type.name() : type.name() + " " + name;
  DeclaredEntries entries = declared_entries(type, fields, default_tags);
  subject.entries = std::move(entries.known);
  subject.unknown_entries = std::move(entries.unknown);
  subject.holds_data = type.holds_data();
  subject.own_fields = own_fields_of(type, fields, key);
  for (const Collection& each : collections_of(type)) {
    const Value declared = value_at(each.name, subject.own_fields);
    if (!each.document || !applies_to(each, fields) || declared.is_null() || declared.is_unknown()) continue;
    Path::parse(each.name).edit_in(subject.own_fields) = documents::entries_within(subject.entries, each.name);
  }
}

std::string ledger_need(const ResourceType& type, const Value& fields) {
  if (type.provider().ledger_only) return "its generated value";
  const Value remembered = remembered_values(type, fields);
  for (const Member& value : remembered.members()) {
    if (value.key.ends_with("_wo") || is_among(value.key, type.entry().unreadable)) {
      return fmt::format("whether its {} has changed", value.key);
    }
  }
  return {};
}

Value options_in(const ResourceType& type, const Value& fields) {
  Value options = Value::map();
  for (const Member& field : fields.members()) {
    if (type.is_option(field.key)) options.set(field.key, field.value);
  }
  return options;
}

void validate_config(const Reader& reader, const Subject& subject, const Value& config, Validation extent) {
  Diagnostics diagnostics;
  for (const plugin::Objection& objection : reader.cloud().client().validate(subject.type, config)) {
    const bool has_path = !objection.path.steps().empty();
    const Value* declared = has_path ? objection.path.find_in(config) : nullptr;
    if (extent == Validation::declared_values && (declared == nullptr || objection.message.starts_with("Missing"))) {
      continue;
    }
    diagnostics.error(
        position_of(objection.path, subject),
        fmt::format("{}{}: {}", has_path ? objection.path.str() + " of " : "", subject.type, objection.message));
  }
  diagnostics.throw_if_any();
}

}  // namespace graft::provider
