#include "policy/entries.h"

#include <algorithm>

#include "core/path.h"

namespace graft::policy {
namespace {

std::string last_key_of(const std::string& path) {
  const std::size_t bracket = path.rfind("[\"");
  if (bracket != std::string::npos && path.ends_with("\"]")) return path.substr(bracket + 2, path.size() - bracket - 4);
  return path.substr(path.rfind('.') + 1);
}

bool is_break_glass(const std::string& path) {
  return !path_within(path, "data") && lifecycle_key_of(last_key_of(path)).has_value();
}

bool is_within_any(const std::string& path, const std::vector<std::string>& roots) {
  return std::ranges::any_of(roots, [&](const std::string& root) { return path_within(path, root); });
}

bool is_exclusive(const std::string& path, const Lifecycle& lifecycle) {
  return lifecycle.is_exclusive(path) ||
         (lifecycle.exclusive_tags && (path_within(path, "tags") || path_within(path, "labels")));
}

bool displaced_is_unknown(const OwnedEntry& entry) { return entry.displaced && entry.displaced->is_null(); }

const OwnedEntry* find_owned(const std::vector<OwnedEntry>& owned, const std::string& path) {
  const auto found = std::lower_bound(owned.begin(), owned.end(), path,
                                      [](const OwnedEntry& entry, const std::string& key) { return entry.path < key; });
  return found != owned.end() && found->path == path ? &*found : nullptr;
}

std::optional<Value> optional_of(const Value* value) {
  return value == nullptr ? std::nullopt : std::optional<Value>(*value);
}

std::string digest_of(const Value* value, const std::string& salt) {
  return value == nullptr ? std::string(removed_mark) : salted_digest(salt, *value);
}

bool is_as_written(const OwnedEntry& entry, const Value* live, const std::string& salt) {
  const std::string digest = digest_of(live, salt);
  return digest == entry.written || digest == entry.pending;
}

bool is_spared(const std::string& path, const EntryFacts& facts) { return is_within_any(path, facts.spared); }

void sort_by_path(std::vector<OwnedEntry>& entries) {
  std::sort(entries.begin(), entries.end(),
            [](const OwnedEntry& left, const OwnedEntry& right) { return left.path < right.path; });
}

class EntryPlanner {
 public:
  explicit EntryPlanner(const EntryFacts& facts) : facts_(facts) {
    plan_.during.reserve(facts.declared.size());
    plan_.after.reserve(facts.declared.size());
  }

  void keep(const OwnedEntry& entry) {
    plan_.during.push_back(entry);
    plan_.after.push_back(entry);
  }

  // Makes the entry `wanted`, or with nullptr, makes it go.
  void enforce(const std::string& path, const Value* wanted) {
    const Value* live = facts_.live.find(path);
    const OwnedEntry* owned = find_owned(facts_.owned, path);
    // A first write that never landed displaced nothing.
    if (owned != nullptr && owned->written.empty() && !is_as_written(*owned, live, facts_.salt)) owned = nullptr;
    const bool satisfied =
        optional_of(live) == optional_of(wanted) && (wanted == nullptr || !wanted->contains_unknown());
    if (satisfied && owned == nullptr) return;

    const std::string digest = digest_of(wanted, facts_.salt);
    const std::optional<Value> displaced = owned != nullptr ? owned->displaced : optional_of(live);
    if (satisfied) return keep({path, digest, "", displaced});
    std::string written;
    if (owned != nullptr) {
      written = is_as_written(*owned, live, facts_.salt) ? digest_of(live, facts_.salt) : owned->written;
    }
    plan_.edits.push_back({path, optional_of(live), optional_of(wanted)});
    plan_.during.push_back({path, written, digest, displaced});
    if (wanted != nullptr || displaced) plan_.after.push_back({path, digest, "", displaced});
  }

  void release(const OwnedEntry& entry) {
    const Value* live = facts_.live.find(entry.path);
    if (!is_as_written(entry, live, facts_.salt) || optional_of(live) == entry.displaced) return;
    if (live == nullptr && displaced_is_unknown(entry)) return;
    if (is_break_glass(entry.path) || is_spared(entry.path, facts_)) return;
    plan_.edits.push_back(
        {entry.path, optional_of(live), displaced_is_unknown(entry) ? std::nullopt : entry.displaced, true});
    plan_.during.push_back(entry);
  }

  EntryPlan finish() {
    sort_by_path(plan_.during);
    sort_by_path(plan_.after);
    std::sort(plan_.edits.begin(), plan_.edits.end(),
              [](const EntryEdit& left, const EntryEdit& right) { return left.path < right.path; });
    return std::move(plan_);
  }

 private:
  const EntryFacts& facts_;
  EntryPlan plan_;
};

}  // namespace

EntryPlan plan_entries(const EntryFacts& facts, const Lifecycle& lifecycle) {
  const auto is_left_alone = [&](const std::string& path) {
    return lifecycle.is_initial(path) || (facts.live.contains(path) && is_break_glass(path)) || is_spared(path, facts);
  };
  const auto is_excluded = [&](const std::string& path) {
    return is_exclusive(path, lifecycle) && facts.live.contains(path) && !is_within_any(path, facts.reserved) &&
           !is_break_glass(path);
  };

  EntryPlanner planner(facts);
  for (const Member& entry : facts.declared.members()) {
    if (!is_left_alone(entry.key)) planner.enforce(entry.key, &entry.value);
  }
  for (const Member& entry : facts.live.members()) {
    if (is_excluded(entry.key) && !facts.declared.contains(entry.key) && !is_left_alone(entry.key)) {
      planner.enforce(entry.key, nullptr);
    }
  }
  for (const OwnedEntry& entry : facts.owned) {
    const bool left_alone = is_left_alone(entry.path);
    if (!left_alone && (facts.declared.contains(entry.path) || is_excluded(entry.path))) continue;
    // An entry that `exclusive` removed comes back only when the object is released.
    const bool was_excluded = entry.written == removed_mark || entry.pending == removed_mark;
    if (left_alone || (was_excluded && !facts.live.contains(entry.path))) {
      planner.keep(entry);
    } else {
      planner.release(entry);
    }
  }
  return planner.finish();
}

EntryPlan plan_created_entries(const Value& declared, const std::string& salt) {
  const EntryFacts facts{.declared = declared, .salt = salt};
  EntryPlanner planner(facts);
  for (const Member& entry : declared.members()) planner.enforce(entry.key, &entry.value);
  return planner.finish();
}

EntryPlan plan_released_entries(const EntryFacts& facts) {
  EntryPlanner planner(facts);
  for (const OwnedEntry& entry : facts.owned) {
    // It may have been there before graft came, and only a declaration that drops it says that it is to go.
    if (!displaced_is_unknown(entry)) planner.release(entry);
  }
  return planner.finish();
}

void claim_entries(const std::vector<OwnedEntry>& entries, Record& record) {
  for (const OwnedEntry& entry : entries) {
    if (find_owned(record.entries, entry.path) != nullptr) continue;
    record.entries.push_back(entry);
    sort_by_path(record.entries);
  }
}

void inherit_entries(const Record& from, const Value& live, const Value& declared_by_heir, Record& heir) {
  for (const OwnedEntry& entry : from.entries) {
    const Value* declared = declared_by_heir.find(entry.path);
    if (declared == nullptr) continue;
    const OwnedEntry* own = find_owned(heir.entries, entry.path);
    // What the heir displaced may be what `from` wrote; then the value to restore is the older one.
    const Value* before_heir = live.find(entry.path);
    if (own != nullptr) before_heir = own->displaced ? &*own->displaced : nullptr;
    if (!is_as_written(entry, before_heir, from.salt)) continue;
    std::erase_if(heir.entries, [&](const OwnedEntry& each) { return each.path == entry.path; });
    heir.entries.push_back({entry.path, salted_digest(heir.salt, *declared), "", entry.displaced});
    sort_by_path(heir.entries);
  }
}

}  // namespace graft::policy
