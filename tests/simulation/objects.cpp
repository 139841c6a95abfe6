#include "simulation/objects.h"

#include "core/path.h"

namespace graft::simulation {
namespace {

std::optional<Object> only_object(Estate& estate, const Type& type, const std::string& name) {
  if (name.empty() || !type.can_be_looked_for) return std::nullopt;
  const std::vector<Object> found = estate.search(type.name, name);
  if (found.size() > 1) fail(ErrorKind::terminal, "several objects are called " + name);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<Object> follow_trail(Estate& estate, const Type& type, const Trail& trail) {
  if (!trail.uid.empty()) return estate.read(trail.uid);
  if (trail.token.empty()) return std::nullopt;
  return type.has_assigned_id ? estate.search_by_token(trail.token) : only_object(estate, type, trail.name);
}

std::vector<std::string> texts_of(const Value& field) {
  return field.is_string() ? std::vector{field.str()} : std::vector<std::string>();
}

}  // namespace

Found find_object(Estate& estate, const Type& type, const Trail& trail, const Value& declared) {
  const std::string& name = declared["name"].str();
  Found found{follow_trail(estate, type, trail), true};
  if (!found.object) return {only_object(estate, type, name)};
  if (type.can_be_renamed() && found.object->name != name) {
    found.rival_uid = only_object(estate, type, name).value_or(Object()).uid;
  }
  return found;
}

Observation observation_of(const Type& type, const Found& found) {
  if (!found.object) {
    return {.presence = Presence::absent,
            .absent = type.can_be_looked_for ? Absent::shown_by("by its name")
                                             : Absent::not_looked_for("nothing finds this type")};
  }
  const Object& object = *found.object;
  Observation observed{.presence = Presence::present, .uid = object.uid, .label = object.uid};
  observed.found_by = "by its name";
  observed.value = value_of(object);
  observed.entries = entries_in(object.tags);
  observed.overrides = lifecycle_keys_in(object.tags);
  observed.links = std::make_shared<const Links>(Links{.names = {object.uid, object.name},
                                                       .refers_to = texts_of(object.fields["needs"]),
                                                       .configures = texts_of(object.fields["configures"]),
                                                       .ids = {object.uid}});
  observed.evidence = type.has_assigned_id ? Evidence::assigned_id : Evidence::none;
  observed.failure = object.has_failed ? "its create failed" : "";
  observed.rival_uid = found.rival_uid;
  observed.detail = object;
  return observed;
}

Place place_of(const Estate& estate) { return {estate.place(), estate.place()}; }

Value entries_in(const Value& tags) {
  Value entries = Value::map();
  for (const Member& tag : tags.members()) entries.set(child_path("tags", tag.key), tag.value);
  return entries;
}

Value value_of(const Object& object) {
  Value value = object.fields;
  value.set("id", object.uid);
  value.set("name", object.name);
  value.set("tags", object.tags);
  return value;
}

Value differing_fields(const Object& object, const Value& declared, const Lifecycle& lifecycle) {
  const Value live = value_of(object);
  Value differing = Value::map();
  for (const Member& field : declared.members()) {
    if (field.key == "tags" || lifecycle.is_initial(field.key)) continue;
    if (field.value.is_unknown() || field.value != live[field.key]) differing.set(field.key, field.value);
  }
  return differing;
}

Preview preview_of(const Object& object, const Value& differing, const std::string& parent_path) {
  const Value live = value_of(object);
  Preview preview{.planned = live};
  for (const Member& field : differing.members()) {
    preview.changes.push_back({child_path(parent_path, field.key), live[field.key], field.value});
    preview.planned.set(field.key, field.value);
    const bool is_fixed = field.key == "zone" || (field.key == "name" && !type_named(object.type).can_be_renamed());
    if (is_fixed) preview.immutable.push_back(preview.changes.back().path);
  }
  return preview;
}

Value fields_in(const std::vector<EntryEdit>& reverts) {
  Value fields = Value::map();
  for (const EntryEdit& revert : reverts) fields.set(revert.path, revert.after.value_or(Value()));
  return fields;
}

Object object_for(const Type& type, const Value& declared, std::string manager, std::string token) {
  Object object{.type = type.name,
                .name = declared["name"].str(),
                .fields = declared,
                .tags = Value::map(declared["tags"].members()),
                .token = std::move(token),
                .manager = std::move(manager)};
  object.fields.erase("name");
  object.fields.erase("tags");
  return object;
}

}  // namespace graft::simulation
