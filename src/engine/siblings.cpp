#include "engine/siblings.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/path.h"

namespace graft::engine {
namespace {

bool names_the_object(const std::string& path) {
  return path == "apiVersion" || path == "kind" || path == "metadata.name" || path == "metadata.namespace";
}

bool has_named_items(const Value& list) {
  return list.is_list() && std::all_of(list.items().begin(), list.items().end(),
                                       [](const Value& item) { return item["name"].is_string(); });
}

// The first field that both set. Items of a list are told apart by their names, if they have them.
std::optional<std::string> first_overlap(const Value& left, const Value& right, const std::string& path) {
  if (left.is_null() || right.is_null() || left.is_unknown() || right.is_unknown() || names_the_object(path)) return {};
  if (left.is_map() && right.is_map()) {
    for (const Member& member : left.members()) {
      if (member.key == "name" && path.ends_with(']')) continue;
      if (auto found = first_overlap(member.value, right[member.key], child_path(path, member.key))) return found;
    }
    return {};
  }
  if (!has_named_items(left) || !has_named_items(right)) return path;
  for (const Value& ours : left.items()) {
    for (const Value& theirs : right.items()) {
      if (ours["name"] != theirs["name"]) continue;
      if (auto found = first_overlap(ours, theirs, fmt::format("{}[name={}]", path, ours["name"].str()))) return found;
    }
  }
  return {};
}

}  // namespace

bool Siblings::join(const std::string& key, const Subject& subject, std::function<void()> resume) {
  const std::lock_guard lock(mutex_);
  Group& group = groups_[key];
  if (subject.kind == ResourceKind::kubernetes && !subject.lifecycle.only_watches()) {
    for (const Declaration& earlier : group.declarations) {
      if (const auto path = first_overlap(subject.body, earlier.body, "")) {
        fail_at(subject.position,
                fmt::format("{} and {} both declare {} of {}", earlier.id, subject.id, *path, subject.label),
                "two resources may name one object only if their fields do not overlap");
      }
    }
    group.declarations.push_back({subject.id, subject.body, subject.entries});
  }
  if (!std::exchange(group.taken, true)) return true;
  group.queue.push_back(std::move(resume));
  return false;
}

void Siblings::pass_turn(const std::string& key) {
  std::function<void()> next;
  {
    const std::lock_guard lock(mutex_);
    Group& group = groups_.at(key);
    group.taken = !group.queue.empty();
    if (!group.taken) return;
    next = std::move(group.queue.front());
    group.queue.erase(group.queue.begin());
  }
  next();
}

Value Siblings::entries_of_others(const std::string& key, const std::string& id) const {
  const std::lock_guard lock(mutex_);
  Value entries;
  const auto found = groups_.find(key);
  if (found == groups_.end()) return entries;
  for (const Declaration& declaration : found->second.declarations) {
    if (declaration.id == id) continue;
    for (const Member& entry : declaration.entries.members()) entries.set(entry.key, entry.value);
  }
  return entries;
}

}  // namespace graft::engine
