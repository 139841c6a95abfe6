#include "backends/terraform/module/estate.h"

#include <algorithm>

#include "backends/provider/natural_key.h"
#include "backends/provider/removal.h"
#include "backends/provider/update.h"
#include "backends/terraform/module/overlay.h"
#include "core/encoding.h"
#include "core/text.h"
#include "policy/entries.h"
#include "policy/gate.h"

namespace graft::terraform {
namespace {

using provider::Finding;
using provider::Object;

bool has_place(const std::string& type) { return !provider::provider_entry(provider_of(type)).place.empty(); }

// A plan also holds what the provider will compute, as unknown. That is no part of a declaration.
Value declared_fields(const Value& planned, const hcl::Block& block) {
  Value fields = planned;
  std::erase_if(fields.edit_members(), [&](const Member& field) {
    const bool is_set = block.argument(field.key) != nullptr || !block.nested(field.key).empty();
    return field.value.is_null() || (!is_set && (field.value.is_unknown() || field.value == Value::list()));
  });
  if (fields["tags"].is_map()) {
    fields.edit("tags").erase(marker_tag);
    fields.edit("tags").erase(token_tag);
    if (fields["tags"].size() == 0) fields.erase("tags");
  }
  return fields;
}

// `name = var.use_prefix ? null : var.name` is unknown too when it is null, since the provider then makes a name up.
Value without_generated(Value fields, const provider::ResourceType& type) {
  std::erase_if(fields.edit_members(), [&](const Member& field) {
    const provider::Field* schema = type.root().part(field.key);
    return field.value.is_null() || (field.value.is_unknown() && schema != nullptr && schema->computed);
  });
  return fields;
}

Match match_of(const provider::Reader& reader, const Object& object, std::string found_by) {
  const bool names_region = !reader.region().empty() && !object.id.ends_with("@" + reader.region());
  return {names_region ? object.id + "@" + reader.region() : object.id, object.state(), std::move(found_by)};
}

provider::Objects with_tag(const provider::Reader& reader, std::string_view key, const std::string& value) {
  if (value.empty() || !reader.type().can_be_found_by_tags()) return {};
  provider::Objects objects = reader.by_tags(Value::map({{std::string(key), value}}));
  std::sort(objects.begin(), objects.end(), [](const Object& left, const Object& right) { return left.id < right.id; });
  return objects;
}

// The `id` that tofu reports does not import every type.
std::optional<Object> by_reported_id(const provider::Reader& reader, const std::string& id) {
  try {
    return id.empty() ? std::nullopt : reader.by_id(id);
  } catch (const Failure& failure) {
    if (failure.error().kind == ErrorKind::transient || failure.error().kind == ErrorKind::denied) throw;
    return std::nullopt;
  }
}

std::optional<Match> recorded_match(const provider::Reader& reader, const Part& part) {
  if (!part.import_id.empty()) {
    if (const auto object = reader.by_id(part.import_id)) return Match{part.import_id, object->state(), "by its id"};
  }
  if (!part.pending) return std::nullopt;
  std::optional<Object> made = by_reported_id(reader, part.pending->id);
  if (!made) {
    const provider::Objects marked = with_tag(reader, token_tag, part.pending->token);
    if (!marked.empty()) made = marked.front();
  }
  return made ? std::optional(match_of(reader, *made, "by the create that was interrupted")) : std::nullopt;
}

std::string region_in(const std::string& uid) {
  const std::vector<std::string> parts = split(uid + "|", '|');
  return parts.size() < 4 ? "" : parts[parts.size() - 3];
}

}  // namespace

bool exists_only_in_state(const std::string& type) {
  const std::string prefix = provider_of(type);
  return prefix == "terraform" || prefix == "local" || provider::provider_entry(prefix).ledger_only;
}

bool holds_data(const std::string& type) {
  const auto found = provider::type_entries().find(type);
  return found != provider::type_entries().end() && found->second.holds_data;
}

Value Estate::target_of(const Part& part) const {
  const std::string prefix = provider_of(part.type);
  const std::string name = part.provider.empty() ? prefix : part.provider;
  const Value& own = memo_.providers.is_unknown() ? memo_.providers : memo_.providers[name];
  if (own.is_bool() || name.find(':') != std::string::npos) {
    fail(ErrorKind::terminal, fmt::format("graft cannot tell where the provider {} leads", name),
         "configure it in the top module, with no for_each");
  }
  const std::string local_name = name.substr(0, name.find('.'));
  Value target = Value::map({{"provider", provider::type_prefix_of(local_name) == prefix ? local_name : prefix},
                             {"config", own.is_unknown() ? own : provider_settings(name, own, subject_.target)}});
  if (name == subject_.target["provider"].str()) target.set("account", subject_.target["account"]);
  return target;
}

std::optional<provider::ResourceType> Estate::type_of(const Part& part) const {
  if (exists_only_in_state(part.type)) return std::nullopt;
  try {
    return providers_.type(part.type);
  } catch (const Failure& failure) {
    // Going on without the catalog would create what exists.
    if (has_place(part.type)) fail(ErrorKind::terminal, failure.error().message, failure.error().hint);
    return std::nullopt;
  }
}

Value Estate::default_tags(const Part& part) const {
  if (provider::provider_entry(provider_of(part.type)).default_tags.empty()) return {};
  const Value tags = providers_.target(part.type, target_of(part)).default_tags;
  return tags.is_map() ? tags : Value();
}

std::optional<Estate::Access> Estate::connect(const Part& part, const std::string& region) const {
  const provider::Target target = providers_.target(part.type, target_of(part));
  if (target.config.contains_unknown()) return std::nullopt;
  std::shared_ptr<provider::Cloud> cloud = providers_.connect(target);
  provider::Reader reader(*cloud, cloud->type(part.type), region);
  return Access{std::move(cloud), std::move(reader)};
}

Estate::Access Estate::connect_to_recorded(const Part& part) const {
  std::optional<Access> access = connect(part, region_in(part.uid));
  if (!access) fail(ErrorKind::terminal, fmt::format("the settings of the provider {} are not known", part.provider));
  return std::move(*access);
}

Place Estate::place_of(const Part& part) const {
  const std::optional<Access> access = has_place(part.type) ? connect(part, "") : std::nullopt;
  return access ? access->cloud->place() : Place();
}

ModulePart Estate::identify(const std::string& address, const Part& part, const Value& attributes) const {
  const std::optional<Access> access = has_place(part.type) ? connect(part, attributes["region"].str()) : std::nullopt;
  if (!access) return {address, part.type, uid_of(part.type, attributes)};
  return {address, part.type, access->reader.object_of({attributes}, id_of(attributes)).uid, access->cloud->place().id};
}

std::vector<std::string> Estate::markers_for(const std::string& address, const provider::ResourceType& type) const {
  return provider::markers_of(subject_.stack, subject_.slot + "/" + address, type.provider().plain_tags);
}

Sought Estate::look_for(const PlannedChange& change, const hcl::Block& block, const Part& part,
                        const std::string& given_id) const {
  const std::optional<provider::ResourceType> type = type_of(part);
  if (!type)
    return {.match = given_id.empty() ? std::nullopt : std::optional(Match{given_id, {}, "by `imports`"}),
            .can_be_looked_for = exists_only_in_state(part.type)};
  const Value fields = declared_fields(change.after, block);
  const Value find = given_id.empty() ? Value() : Value::map({{"id", given_id}});
  const bool findable = provider::can_be_looked_for(*type, fields, find);
  const bool has_lead = !part.import_id.empty() || (part.pending && !part.pending->id.empty());
  if (!findable && !has_lead) return {.can_be_looked_for = false};
  // A provider that is configured from something new leads to a place where nothing exists yet.
  const std::optional<Access> access = connect(part, fields[type->provider().region_field].str());
  if (!access) return {};
  const provider::Reader& reader = access->reader;
  if (std::optional<Match> match = recorded_match(reader, part)) return {std::move(match)};

  const std::vector<std::string> markers = markers_for(change.address, *type);
  const Finding finding = provider::look_for(reader, {fields, find, markers});
  if (finding.object) {
    return {match_of(reader, *finding.object, given_id.empty() ? finding.found_by : "by `imports`")};
  }
  if (finding.outcome == Finding::Outcome::not_known_yet && !without_generated(fields, *type).contains_unknown()) {
    const provider::Objects marked = with_tag(reader, marker_tag, markers.front());
    if (!marked.empty()) return {match_of(reader, marked.front(), "by its marker")};
  }
  return {.can_be_looked_for = finding.outcome != Finding::Outcome::cannot_be_looked_for,
          .key_is_free = finding.outcome == Finding::Outcome::absent && provider::NaturalKey::of(*type, fields)};
}

std::optional<Match> Estate::find_recorded(const Part& part) const {
  return type_of(part) ? recorded_match(connect_to_recorded(part).reader, part) : std::nullopt;
}

Value Estate::markers(const PlannedChange& change, const Part& part, const std::string& token) const {
  const std::optional<provider::ResourceType> type = type_of(part);
  if (!type || type->tags() != "tags" ||
      !provider::is_marked(*type, provider::NaturalKey::of(*type, without_generated(change.after, *type)))) {
    return {};
  }
  return Value::map(
      {{std::string(marker_tag), markers_for(change.address, *type).front()}, {std::string(token_tag), token}});
}

void Estate::release(const Part& part, const Value& attributes) const {
  if (part.entries.empty()) return;
  const Access access = connect_to_recorded(part);
  const provider::Reader& reader = access.reader;
  std::optional<Object> object = attributes.is_null() ? reader.by_id(part.import_id) : reader.by_state({attributes});
  if (!object || uid_of(part.type, object->state()) != part.uid) return;

  const Subject subject{.stack = subject_.stack, .kind = ResourceKind::provider, .type = part.type};
  const Observation observed = provider::observation_of(subject, {reader, std::move(*object)});
  if (policy::refusal(policy::Act::update, {.overrides = observed.overrides})) return;
  const policy::EntryPlan released =
      policy::plan_released_entries({.live = observed.entries, .owned = part.entries, .salt = memo_.salt});
  const Change change{Operation::release, subject, observed, released.edits, "", memo_.salt};
  if (!released.edits.empty()) provider::write_update(change, provider::preview_update(change));
}

void Estate::delete_object(const Access& access, const Object& object) const {
  const Subject subject{.stack = subject_.stack, .kind = ResourceKind::provider, .type = access.reader.type().name()};
  const Observation observed = provider::observation_of(subject, {access.reader, object});
  provider::write_removal({Operation::remove, subject, observed, {}, random_hex(20)});
}

void Estate::remove(const Part& part) const {
  const Access access = connect_to_recorded(part);
  const std::optional<Object> object = access.reader.by_id(part.import_id);
  if (object && uid_of(part.type, object->state()) == part.uid) delete_object(access, *object);
}

void Estate::remove_twins(const Part& part) const {
  const Access access = connect_to_recorded(part);
  for (const Object& object : with_tag(access.reader, token_tag, part.pending->token)) {
    const std::string uid = uid_of(part.type, object.state());
    const bool is_a_part =
        std::any_of(memo_.parts.begin(), memo_.parts.end(), [&](const auto& entry) { return entry.second.uid == uid; });
    if (!is_a_part) delete_object(access, object);
  }
}

}  // namespace graft::terraform
