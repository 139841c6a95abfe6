#include "policy/displaced.h"

#include <algorithm>
#include <set>
#include <span>

#include "core/encoding.h"
#include "core/path.h"
#include "core/secrets.h"

namespace graft::policy {
namespace {

using Steps = std::span<const Path::Step>;

// It carries its own salt, so that it can pass from one record to another.
constexpr std::size_t salt_digits = 8;

std::string sealed_digest(const Value& value, const std::string& salt = random_hex(salt_digits)) {
  return salt + salted_digest(salt, value);
}

bool has_written_value(const OwnedEntry& entry, const Value& live) {
  const auto fits = [&](const std::string& digest) {
    return !digest.empty() && digest == sealed_digest(live, digest.substr(0, salt_digits));
  };
  return fits(entry.written) || fits(entry.pending);
}

std::optional<Value> unless_null(const Value& value) { return value.is_null() ? std::nullopt : std::optional(value); }

bool is_keyed_by_name(const Value& list) {
  std::set<std::string> names;
  return list.is_list() && std::ranges::all_of(list.items(), [&](const Value& item) {
           return item["name"].is_string() && !item["name"].sensitive() && names.insert(item["name"].str()).second;
         });
}

bool is_one_block(const Value& list) { return list.is_list() && list.size() == 1 && list.items().front().is_map(); }

// The index of the item that the step leads to; the list's size if there is none.
std::size_t item_index(const Value& list, const Path::Step& step) {
  const auto* name = std::get_if<std::string>(&step);
  if (name == nullptr) return is_one_block(list) ? 0 : list.size();
  const auto is_it = [&](const Value& item) { return item["name"].str() == *name; };
  return static_cast<std::size_t>(std::ranges::find_if(list.items(), is_it) - list.items().begin());
}

Value value_at(const Value& root, Steps steps) {
  if (steps.empty() || root.is_unknown()) return root;
  const auto* key = std::get_if<std::string>(&steps.front());
  if (!root.is_list()) return key == nullptr ? Value() : value_at(root[*key], steps.subspan(1));
  const std::size_t index = item_index(root, steps.front());
  return index == root.size() ? Value() : value_at(root.items()[index], steps.subspan(1));
}

Value value_at(const Value& root, const std::string& path) { return value_at(root, Path::parse(path).steps()); }

// Null removes. Returns false if what would hold the value has gone.
bool set_at(Value& root, Steps steps, const Value& value) {
  const bool is_last = steps.size() == 1;
  const auto* key = std::get_if<std::string>(&steps.front());
  if (root.is_map() && key != nullptr) {
    if (!is_last) return root.contains(*key) && set_at(root.edit(*key), steps.subspan(1), value);
    root.erase(*key);
    if (!value.is_null()) root.set(*key, value);
    return true;
  }
  if (!root.is_list()) return false;
  const std::size_t index = item_index(root, steps.front());
  Value::Items& items = root.edit_items();
  if (!is_last) return index < items.size() && set_at(items[index], steps.subspan(1), value);
  const auto at = items.begin() + static_cast<std::ptrdiff_t>(index);
  const auto place = at == items.end() ? at : items.erase(at);
  if (!value.is_null()) items.insert(place, value);
  return true;
}

// As much of the path as leads through the maps of `root`.
Path through_maps(const Path& path, const Value& root) {
  Path reached;
  const Value* here = &root;
  for (const Path::Step& step : path.steps()) {
    const auto* key = std::get_if<std::string>(&step);
    if (key == nullptr || !here->is_map()) break;
    reached = reached / *key;
    here = &(*here)[*key];
  }
  return reached;
}

// Backends spell the items of a list in their own ways.
std::string before_any_item(const std::string& path) {
  for (std::size_t at = path.find('['); at != std::string::npos; at = path.find('[', at + 1)) {
    if (path.compare(at, 2, "[\"") != 0) return path.substr(0, at);
    at = std::min(path.find("\"]", at + 2), path.size() - 1);
  }
  return path;
}

void list_differences(const Value& before, const Value& after, const std::string& path, std::set<std::string>& found) {
  if (before == after) return;
  const bool are_maps = before.is_map() && after.is_map() && !before.sensitive() && !after.sensitive();
  if (are_maps) {
    for (const Value* side : {&before, &after}) {
      for (const Member& each : side->members()) {
        if (side == &before || !before.contains(each.key))
          list_differences(before[each.key], after[each.key], child_path(path, each.key), found);
      }
    }
  } else if (is_keyed_by_name(before) && is_keyed_by_name(after)) {
    const std::size_t known = found.size();
    for (const Value* side : {&before, &after}) {
      for (const Value& item : side->items()) {
        const std::vector<Path::Step> step{item["name"].str()};
        list_differences(value_at(before, step), value_at(after, step), child_path(path, item["name"].str()), found);
      }
    }
    if (found.size() == known) found.insert(path);  // their order
  } else if (is_one_block(before) && is_one_block(after)) {
    list_differences(before.items().front(), after.items().front(), child_path(path, std::size_t{0}), found);
  } else if (!after.contains_unknown()) {
    found.insert(path);
  }
}

void note_displaced(std::vector<OwnedEntry>& known, const std::string& path, const Value& before, const Value& after) {
  auto at = std::ranges::lower_bound(known, path, {}, &OwnedEntry::path);
  if (at == known.end() || at->path != path) {
    // A value that becomes a secret may be an earlier one.
    at = known.insert(
        at, {.path = path, .displaced = after.contains_sensitive() ? sensitive(before) : unless_null(before)});
  }
  at->pending = has_written_value(*at, before) ? sealed_digest(before) : "";
  at->written = sealed_digest(after);
}

// Whether it is to be set back. If not, and it differs, the reverts say why.
bool is_due(const OwnedEntry& entry, const Value& live, const std::string& shown, const WhyLeft& why_left,
            Reverts& reverts) {
  const bool is_as_written = has_written_value(entry, live);
  const Value earlier = entry.displaced.value_or(Value());
  const bool is_unread_secret = earlier.is_null() && earlier.sensitive() && !is_as_written;
  if (live == earlier && !is_unread_secret) return false;
  std::string why = is_as_written ? why_left(entry) : "someone has changed it since";
  if (!is_as_written && (live.is_null() || live == Value("")))
    why = "it has been removed since, or cannot be read back";
  if (why.empty()) return true;
  reverts.notes.push_back(fmt::format("{} is left as it is: {}", shown, why));
  reverts.left.push_back(live);
  return false;
}

}  // namespace

Rewrite rewrite_of(const Value& live, const Preview& preview, std::vector<EntryEdit> edits, const std::string& prefix) {
  Rewrite rewrite{
      .before = live, .after = preview.planned.is_null() ? live : preview.planned, .edits = std::move(edits)};
  for (const FieldChange& change : preview.changes) {
    if (!change.path.starts_with(prefix)) continue;
    const std::string text = change.path.substr(prefix.size());
    const auto is_entry = [&](const EntryEdit& edit) {
      return path_within(text, edit.path) || path_within(edit.path, text);
    };
    if (text.empty() || std::ranges::any_of(rewrite.edits, is_entry)) continue;
    Diagnostics not_every_change_is_a_field;
    not_every_change_is_a_field.attempt({}, [&] {
      const Path path = through_maps(Path::parse(before_any_item(text)), live);
      if (path.steps().empty()) return;
      rewrite.paths.push_back(path.str());
      if (path.str() != text || (change.before.is_null() && change.after.is_null())) return;
      // What expressions read may show a declared value where the object has none.
      if (change.before.is_null()) set_at(rewrite.before, path.steps(), {});
      if (preview.planned.is_null()) set_at(rewrite.after, path.steps(), change.after);
    });
  }
  return rewrite;
}

void displace_fields(const Rewrite& rewrite, std::vector<OwnedEntry>& known) {
  std::set<std::string> changed;
  for (const std::string& path : rewrite.paths) {
    list_differences(value_at(rewrite.before, path), value_at(rewrite.after, path), path, changed);
  }
  // A known field that holds a changed one, or lies in one, goes on being graft's.
  std::vector<std::string> covering;
  for (const OwnedEntry& entry : known) {
    const auto overlaps = [&](const std::string& path) {
      return path_within(path, entry.path) || path_within(entry.path, path);
    };
    const bool is_ours = has_written_value(entry, value_at(rewrite.before, entry.path)) ||
                         has_written_value(entry, value_at(rewrite.after, entry.path));
    if (is_ours && std::ranges::any_of(changed, overlaps)) covering.push_back(entry.path);
  }
  std::erase_if(changed, [&](const std::string& path) {
    return std::ranges::any_of(covering, [&](const std::string& outer) { return path_within(path, outer); });
  });
  changed.insert(covering.begin(), covering.end());
  for (const std::string& path : changed) {
    note_displaced(known, path, value_at(rewrite.before, path), value_at(rewrite.after, path));
  }
}

void displace_entries(const Rewrite& rewrite, std::vector<OwnedEntry>& known) {
  for (const EntryEdit& edit : rewrite.edits) {
    note_displaced(known, edit.path, edit.before.value_or(Value()), edit.after.value_or(Value()));
  }
}

bool may_declare(const Value& declared_fields, const std::string& path) {
  return !value_at(declared_fields, path).is_null();
}

Reverts plan_field_reverts(const std::vector<OwnedEntry>& known, const Value& live, const WhyLeft& why_left) {
  Reverts reverts;
  Value reverted = live;
  std::set<std::string> outermost;
  for (const OwnedEntry& entry : known) {
    const Path path = Path::parse(entry.path);
    const Value now = value_at(live, path.steps());
    const Value earlier = entry.displaced.value_or(Value());
    const std::string shown = shown_path(entry.path, live);
    if (!is_due(entry, now, shown, why_left, reverts) || !set_at(reverted, path.steps(), earlier)) continue;
    reverts.changes.push_back({shown, now, earlier, "set back"});
    outermost.insert(through_maps(path, live).str());
  }
  for (const std::string& path : outermost) {
    if (!reverts.edits.empty() && path_within(path, reverts.edits.back().path)) continue;
    reverts.edits.push_back({path, unless_null(value_at(live, path)), unless_null(value_at(reverted, path))});
  }
  return reverts;
}

Reverts plan_entry_reverts(const std::vector<OwnedEntry>& known, const Value& live_entries, const WhyLeft& why_left) {
  Reverts reverts;
  for (const OwnedEntry& entry : known) {
    const Value& now = live_entries[entry.path];
    const Value earlier = entry.displaced.value_or(Value());
    if (now == earlier || !is_due(entry, now, entry.path, why_left, reverts)) continue;
    reverts.edits.push_back({entry.path, unless_null(now), unless_null(earlier)});
    reverts.changes.push_back({entry.path, now, earlier, "set back"});
  }
  return reverts;
}

}  // namespace graft::policy
