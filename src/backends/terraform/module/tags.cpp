#include "backends/terraform/module/tags.h"

#include "backends/terraform/module/memo.h"
#include "backends/terraform/module/part_objects.h"
#include "core/path.h"

namespace graft::terraform {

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

Value tags_beneath(const Value& live, const std::vector<EntryEdit>& releases, const Value& default_tags) {
  Value tags = tags_in(live);
  for (const EntryEdit& edit : releases) {
    if (!path_within(edit.path, "tags")) continue;
    const std::string key = std::get<std::string>(Path::parse(edit.path).steps().back());
    tags.erase(key);
    if (edit.after) tags.set(key, *edit.after);
  }
  for (const Member& tag : default_tags.members()) tags.erase(tag.key);
  return tags;
}

Value tag_entries(const Value& attributes, const Value& beneath) {
  Value entries = Value::map();
  const Value tags = tags_in(attributes);
  for (const Member& tag : tags.members()) {
    if (beneath[tag.key] != tag.value) entries.set(child_path("tags", tag.key), tag.value);
  }
  return entries;
}

}  // namespace graft::terraform
