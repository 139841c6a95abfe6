#include "backends/terraform/module/tags.h"

#include "backends/terraform/module/estate.h"
#include "core/path.h"

namespace graft::terraform {
namespace {

Value as_entries(const Value& tags) {
  Value entries = Value::map();
  for (const Member& tag : tags.members()) entries.set(child_path("tags", tag.key), tag.value);
  return entries;
}

policy::EntryPlan plan_declared_tags(const Value& declared, const Value& live, const Part& part,
                                     const Lifecycle& lifecycle, const std::string& salt) {
  return policy::plan_entries({as_entries(declared), as_entries(tags_in(live)), part.entries, salt},
                              policy::narrowed(standing_of(part, live, lifecycle)));
}

}  // namespace

bool is_taggable(const Value& attributes) { return attributes["tags"].is_map() || attributes["tags_all"].is_map(); }

Value tags_in(const Value& attributes) {
  Value tags = attributes["tags_all"].is_map() ? attributes["tags_all"] : Value::map();
  if (attributes["tags"].is_map()) {
    for (const Member& tag : attributes["tags"].members()) tags.set(tag.key, tag.value);
  }
  return tags;
}

Value without_markers(Value attributes) {
  for (const char* field : {"tags", "tags_all"}) {
    if (!attributes[field].is_map()) continue;
    attributes.edit(field).erase(marker_tag);
    attributes.edit(field).erase(token_tag);
  }
  return attributes;
}

policy::Standing standing_of(const Part& part, const Value& live, const Lifecycle& lifecycle) {
  const Value& labels = live["effective_labels"];
  return {.lifecycle = lifecycle,
          .origin = part.origin,
          .holds_data = holds_data(part.type),
          .existed = !part.uid.empty(),
          .overrides = lifecycle_keys_in(labels.is_map() ? labels : tags_in(live))};
}

policy::TeardownChoice teardown_of(const Part& part, const Value& live, const Subject& module) {
  policy::TeardownChoice choice = policy::teardown_for(standing_of(part, live, module.lifecycle));
  const auto other = provider::other_stack_in(tags_in(live)[marker_tag].str(), module.stack, false);
  if (choice.teardown == Teardown::remove && other)
    choice = {Teardown::release, fmt::format("stack {} holds it too", *other)};
  return choice;
}

Value tags_beneath(const Value& live, const Part& part, const Lifecycle& lifecycle, const Value& default_tags,
                   const std::string& salt) {
  Value tags = tags_in(live);
  for (const EntryEdit& edit : plan_declared_tags({}, live, part, lifecycle, salt).edits) {
    const std::string key = std::get<std::string>(Path::parse(edit.path).steps().back());
    if (edit.after) {
      tags.set(key, *edit.after);
    } else {
      tags.erase(key);
    }
  }
  for (const Member& tag : default_tags.members()) tags.erase(tag.key);
  return tags;
}

policy::EntryPlan plan_tags(const Value& before, const Value& after, const Part& part, const Lifecycle& lifecycle,
                            const std::string& salt) {
  if (after["tags"].is_unknown()) return {.during = part.entries, .after = part.entries};
  Value declared = tags_in(after);
  std::erase_if(declared.edit_members(), [&](const Member& tag) { return part.tags_beneath[tag.key] == tag.value; });
  return plan_declared_tags(declared, before, part, lifecycle, salt);
}

std::vector<OwnedEntry> created_tags(const Value& attributes, const std::string& salt) {
  return policy::plan_created_entries(as_entries(tags_in(without_markers(attributes))), salt).after;
}

}  // namespace graft::terraform
