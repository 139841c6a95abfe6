#include "backends/provider/leftovers.h"

#include <algorithm>
#include <set>

#include "backends/provider/collections.h"
#include "backends/provider/entries.h"
#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "core/text.h"
#include "documents/document.h"

namespace graft::provider {
namespace {

std::string digest_of_item(const std::string& item, const std::string& salt) {
  constexpr std::size_t digits = 10;
  return salted_digest(salt, item).substr(0, digits);
}

// The paths, without indices, of the fields that hold a value.
void collect_paths(const Field& field, const std::string& path, const Value& value, std::set<std::string>& paths) {
  if (value.is_list() && field.is_sequence() && field.element().kind == Field::Kind::object) {
    for (const Value& item : value.items()) collect_paths(field.element(), path, item, paths);
  } else if (value.is_map() && field.kind == Field::Kind::object) {
    for (const Member& member : value.members()) {
      const Field* part = field.part(member.key);
      if (part == nullptr || member.value.is_null() || member.value == Value::list()) continue;
      paths.insert(field_path(path, *part));
      collect_paths(*part, field_path(path, *part), member.value, paths);
    }
  }
}

std::set<std::string> declared_paths(const ResourceType& type, Value fields) {
  fields = without_entries(type, std::move(fields));
  std::erase_if(fields.edit_members(),
                [&](const Member& field) { return type.is_option(field.key) || type.is_create_only(field.key); });
  std::set<std::string> paths;
  collect_paths(type.root(), "", fields, paths);
  return paths;
}

}  // namespace

void remember_declared(const Change& change, const ResourceType& type, const Object& object, BackendState& memo) {
  const Value& fields = change.subject.body["fields"];
  if (!fields.is_map()) return;
  const std::set<std::string> paths = declared_paths(type, fields);
  memo.declared.assign(paths.begin(), paths.end());
  if (std::ranges::none_of(fields.members(), [](const Member& field) { return field.value.is_list(); })) {
    memo.items.clear();
    return;
  }
  std::set<std::string> items;
  for (const std::string& item : declared_items(type, fields, object.state()))
    items.insert(digest_of_item(item, change.salt));
  for (const Difference& difference : find_differences(type, fields, object.state())) {
    for (const std::string& item : difference.dropped) {
      if (const std::string digest = digest_of_item(item, change.salt); is_among(digest, memo.items))
        items.insert(digest);
    }
  }
  memo.items.assign(items.begin(), items.end());
}

std::string dropped_items_note(const Difference& difference, const BackendState& memo, const std::string& salt) {
  const auto count = std::ranges::count_if(
      difference.dropped, [&](const std::string& item) { return !is_among(digest_of_item(item, salt), memo.items); });
  return count == 0 ? "" : fmt::format("drops {} item{} that graft never declared", count, count == 1 ? "" : "s");
}

Names dropped_fields(const Change& change, const ResourceType& type, const Object& object, const BackendState& memo) {
  const Value& fields = change.subject.body["fields"];
  if (!fields.is_map() || fields.contains_unknown()) return {};
  const std::set<std::string> declared = declared_paths(type, fields);
  Names dropped = memo.declared;
  std::erase_if(dropped, [&](const std::string& path) { return declared.contains(path); });
  // A block that is left with only entries is still declared.
  for (const Collection& each : dropped.empty() ? std::vector<Collection>() : collections_of(type)) {
    const std::string name = replace_all(each.name, "[0]", "");
    if (value_at(each.name, fields).is_null()) continue;
    std::erase_if(dropped, [&](const std::string& path) { return path_within(path, name) || path_within(name, path); });
  }
  if (dropped.empty()) return {};
  std::set<std::string> live;
  collect_paths(type.root(), "", object.state(), live);
  std::erase_if(dropped, [&](const std::string& path) {
    const std::size_t cut = path.rfind('.');
    return !live.contains(path) || (cut != std::string::npos && !declared.contains(path.substr(0, cut)));
  });
  return dropped;
}

void note_dropped_fields(const Change& change, const ResourceType& type, const Object& object, const BackendState& memo,
                         Names& notes) {
  if (change.takes_over) return;
  for (const std::string& path : dropped_fields(change, type, object, memo))
    notes.push_back(fmt::format("{} is no longer declared, and keeps its value: undeclared means untouched", path));
}

void note_foreign_entries(const Change& change, const ResourceType& type, Names& notes) {
  Value others = change.observed.entries;
  for (const Member& entry : change.subject.entries.members()) others.erase(entry.key);
  for (const EntryEdit& edit : change.edits) others.erase(edit.path);
  for (const std::string_view key : {marker_tag, token_tag}) others.erase(child_path(type.provider().tags, key));
  std::map<std::string, std::size_t> counts;
  for (const Member& entry : others.members()) ++counts[entry.key.substr(0, entry.key.find_first_of(".["))];
  for (const auto& count : counts) {
    const auto is_edited = [&](const EntryEdit& edit) { return path_within(edit.path, count.first); };
    if (std::none_of(change.edits.begin(), change.edits.end(), is_edited)) continue;
    notes.push_back(documents::foreign_entries_note(count.second, count.first));
  }
}

}  // namespace graft::provider
