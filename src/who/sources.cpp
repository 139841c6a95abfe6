#include <algorithm>
#include <set>

#include "who/who.h"

namespace graft::who {

bool StackRecord::declares(const std::string& entry) const {
  return !only_watches && (std::ranges::binary_search(record->entries, entry, {}, &OwnedEntry::path) ||
                           std::ranges::binary_search(record->claims, entry, {}, &Claim::path));
}

void StackRecord::add_to(HeldObject& object) const {
  if (!only_watches) return object.holders.add(holder());
  const std::string note = fmt::format("{} only watches it, as {}", holder().title(), record->id);
  if (std::ranges::count(object.notes, note) == 0) object.notes.push_back(note);
}

// A part has its parent's lifecycle.
void Sources::add_stack(const StackName& stack, const std::vector<std::shared_ptr<const Record>>& its_records) {
  std::set<std::string> watchers;
  for (const auto& record : its_records) {
    if (record->lifecycle.only_watches()) watchers.insert(record->slot);
  }
  for (const auto& record : its_records) {
    records.push_back({stack, record, watchers.contains(record->slot) || watchers.contains(record->parent_slot)});
  }
}

}  // namespace graft::who
