#include "model/lifecycle.h"

#include <algorithm>
#include <array>

#include "core/keys.h"
#include "core/path.h"
#include "core/text.h"

namespace graft {
namespace {

// Each list is in the order of its enumeration.
using Words = std::vector<std::string>;
const Words create_words{"always", "once", "never"};
const Words update_words{"always", "never"};
const Words delete_words{"always", "release", "abandon", "restore"};  // the last is a kind of release
const Words replace_words{"never", "whenNeeded", "createFirst", "always"};
const Words conflict_words{"take", "fail"};
const Words tags_words{"merge", "exclusive"};
const Words truth_words{"false", "true"};
const Words role_words{"owner", "donor", "adopter", "watcher", "contributor"};
const Words lifecycle_keys{"role",     "create",  "update", "delete",  "adopt",     "replace",
                           "conflict", "initial", "tags",   "cascade", "exclusive", "takeover"};

struct Role {
  Create create;
  bool update;
  Teardown on_delete;
};
constexpr std::array<Role, 5> roles{{
    {Create::always, true, Teardown::remove},
    {Create::always, true, Teardown::abandon},
    {Create::never, true, Teardown::remove},
    {Create::never, false, Teardown::abandon},
    {Create::never, true, Teardown::release},
}};

// The index of the key's value among `words`. Case does not count: people write Owner as often as owner.
std::optional<std::size_t> choice(const Value& keys, std::string_view key, const Words& words,
                                  Diagnostics& diagnostics) {
  const Value& value = keys[key];
  if (value.is_null()) return std::nullopt;
  std::string text = value.str();
  if (value.is_bool()) text = value.is_true() ? "true" : "false";
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (lower(words[index]) == lower(trim(text))) return index;
  }
  const std::string found = text.empty() ? std::string(value.kind_name()) : fmt::format("\"{}\"", text);
  diagnostics.error(value.position(), fmt::format("lifecycle {} cannot be {}", key, found),
                    "it is one of " + join(words, ", "));
  return std::nullopt;
}

// A list of paths, or in an annotation, paths with commas between them.
std::vector<std::string> read_paths(const Value& keys, std::string_view key, Diagnostics& diagnostics) {
  const Value& given = keys[key];
  std::vector<std::string> paths;
  diagnostics.attempt(given.position(), [&] {
    const Value items = given.is_string() ? Value::strings(split(given.str(), ',')) : given;
    for (const Value& item : items.items()) {
      const Position position = item.position().known() ? item.position() : given.position();
      const std::string path = Path::parse(trim(item.as_string()), position).str();
      if (path.empty()) fail_at(position, fmt::format("lifecycle {} holds an empty path", key));
      paths.push_back(path);
    }
  });
  return paths;
}

bool is_within_any(std::string_view path, const std::vector<std::string>& paths) {
  return std::any_of(paths.begin(), paths.end(), [&](const std::string& each) { return path_within(path, each); });
}

template <typename Choice>
const std::string& word_for(const Words& words, Choice chosen) {
  return words.at(static_cast<std::size_t>(chosen));
}

}  // namespace

bool Lifecycle::is_initial(std::string_view path) const { return is_within_any(path, initial); }

bool Lifecycle::is_exclusive(std::string_view path) const { return is_within_any(path, exclusive); }

Lifecycle read_lifecycle(const Value& keys, Diagnostics& diagnostics) {
  Lifecycle lifecycle;
  if (keys.is_null() || !check_keys(keys, "a lifecycle", lifecycle_keys, diagnostics)) return lifecycle;
  const auto chosen = [&](std::string_view key, const Words& words) { return choice(keys, key, words, diagnostics); };
  if (const auto index = chosen("role", role_words)) {
    lifecycle.create = roles.at(*index).create;
    lifecycle.update = roles.at(*index).update;
    lifecycle.on_delete = roles.at(*index).on_delete;
  }
  if (const auto index = chosen("create", create_words)) lifecycle.create = static_cast<Create>(*index);
  if (const auto index = chosen("update", update_words)) lifecycle.update = *index == 0;
  if (const auto index = chosen("delete", delete_words)) {
    lifecycle.restores = delete_words[*index] == "restore";
    lifecycle.on_delete = lifecycle.restores ? Teardown::release : static_cast<Teardown>(*index);
  }
  if (const auto index = chosen("adopt", truth_words)) lifecycle.adopt = *index == 1;
  if (const auto index = chosen("replace", replace_words)) lifecycle.replace = static_cast<Replace>(*index);
  if (const auto index = chosen("conflict", conflict_words)) lifecycle.conflict = static_cast<OnConflict>(*index);
  if (const auto index = chosen("tags", tags_words)) lifecycle.exclusive_tags = *index == 1;
  if (const auto index = chosen("cascade", truth_words)) lifecycle.cascade = *index == 1;
  if (const auto index = chosen("takeover", truth_words)) lifecycle.takeover = *index == 1;
  lifecycle.initial = read_paths(keys, "initial", diagnostics);
  lifecycle.exclusive = read_paths(keys, "exclusive", diagnostics);
  return lifecycle;
}

Value write_lifecycle(const Lifecycle& lifecycle) {
  Value keys = Value::map();
  if (lifecycle.create != Create::always) keys.set("create", word_for(create_words, lifecycle.create));
  if (!lifecycle.update) keys.set("update", "never");
  if (lifecycle.on_delete) keys.set("delete", word_for(delete_words, *lifecycle.on_delete));
  if (lifecycle.restores && lifecycle.on_delete == Teardown::release) keys.set("delete", "restore");
  if (!lifecycle.adopt) keys.set("adopt", false);
  if (lifecycle.replace != Replace::never) keys.set("replace", word_for(replace_words, lifecycle.replace));
  if (lifecycle.conflict) keys.set("conflict", word_for(conflict_words, *lifecycle.conflict));
  if (!lifecycle.initial.empty()) keys.set("initial", Value::strings(lifecycle.initial));
  if (lifecycle.exclusive_tags) keys.set("tags", "exclusive");
  if (!lifecycle.exclusive.empty()) keys.set("exclusive", Value::strings(lifecycle.exclusive));
  if (lifecycle.takeover) keys.set("takeover", true);
  if (lifecycle.cascade) keys.set("cascade", true);
  return keys;
}

void warn_of_odd_lifecycle(const Lifecycle& lifecycle, Position position, Diagnostics& diagnostics) {
  const bool abandons = lifecycle.on_delete == Teardown::abandon;
  const bool creates = lifecycle.create != Create::never;
  if (lifecycle.create == Create::always && !lifecycle.update && abandons) {
    diagnostics.warn(position, "this lifecycle can only create: the object comes back whenever someone deletes it",
                     "for an object that is made a single time, use create: once");
  } else if (!creates && lifecycle.update && abandons) {
    diagnostics.warn(position, "this lifecycle can only update, and leaves its changes behind at teardown",
                     "role: contributor takes them back");
  } else if (!creates && !lifecycle.update && lifecycle.on_delete == Teardown::remove) {
    diagnostics.warn(position, "this lifecycle can only delete: graft removes an object that it never wrote",
                     "role: watcher only reads");
  }
  if (lifecycle.replace != Replace::never && lifecycle.create != Create::always) {
    diagnostics.warn(position, "this lifecycle asks for replacement and gives no leave to create again",
                     "replace needs create: always");
  }
}

std::optional<std::string_view> lifecycle_key_of(std::string_view annotation) {
  for (const std::string_view prefix : {"graft.dev/", "kro.lifecycle."}) {
    if (!annotation.starts_with(prefix)) continue;
    const auto found = std::find(lifecycle_keys.begin(), lifecycle_keys.end(), annotation.substr(prefix.size()));
    if (found != lifecycle_keys.end()) return *found;
  }
  return std::nullopt;
}

Value lifecycle_keys_in(const Value& annotations) {
  Value keys;
  if (!annotations.is_map()) return keys;
  for (const Member& member : annotations.members()) {
    const auto key = lifecycle_key_of(member.key);
    // Where both spellings stand, one that allows everything must not hide one that protects.
    if (key && (!keys.contains(*key) || keys[*key].str() == "always" || keys[*key].str() == "owner")) {
      keys.set(*key, member.value);
    }
  }
  return keys;
}

std::string_view name_of(Origin origin) {
  constexpr std::array<std::string_view, 3> names{"created", "adopted", "unproven"};
  return names.at(static_cast<std::size_t>(origin));
}

}  // namespace graft
