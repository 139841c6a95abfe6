#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft {

enum class Origin { created, adopted, unproven };  // unproven: a create returned it, and may have overwritten it
enum class Create { always, once, never };
enum class Teardown { remove, release, abandon };
enum class Replace { never, when_needed, create_first, always };
enum class OnConflict { take, fail };

// What graft may do to one resource. docs/lifecycle.md gives the meaning of each key.
struct Lifecycle {
  Create create = Create::always;
  bool update = true;
  std::optional<Teardown> on_delete;  // unset: by origin
  bool restores = false;              // a release sets every field back, and not only the entries
  bool adopt = true;
  Replace replace = Replace::never;
  std::optional<OnConflict> conflict;  // unset: take, but drop no item of another manager's list
  std::vector<std::string> initial;    // paths, as Path::str() writes them
  std::vector<std::string> exclusive;  // the paths of collections that hold the declared entries and no others
  bool exclusive_tags = false;
  bool takeover = false;
  bool cascade = false;

  bool only_watches() const { return create == Create::never && !update && on_delete == Teardown::abandon; }
  bool only_contributes() const { return create == Create::never && on_delete == Teardown::release; }
  bool is_initial(std::string_view path) const;
  bool is_exclusive(std::string_view path) const;
  bool operator==(const Lifecycle&) const = default;
};

// Reads a `lifecycle` map. A role sets its three keys, and a key beside it overrides it.
Lifecycle read_lifecycle(const Value& keys, Diagnostics& diagnostics);
Value write_lifecycle(const Lifecycle& lifecycle);  // the keys that differ from the defaults
void warn_of_odd_lifecycle(const Lifecycle& lifecycle, Position position, Diagnostics& diagnostics);

// "delete" for `graft.dev/delete` and `kro.lifecycle.delete`; nothing for a name that is no lifecycle key.
std::optional<std::string_view> lifecycle_key_of(std::string_view annotation);
// The lifecycle keys among annotations or tags, as a `lifecycle` map.
Value lifecycle_keys_in(const Value& annotations);

std::string_view name_of(Origin origin);

}  // namespace graft
