#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"

namespace graft {

inline constexpr std::string_view sensitive_mask = "(sensitive)";
inline constexpr std::string_view unknown_mask = "(known after apply)";

// A copy that may be shown: its sensitive and unknown parts are replaced by the masks.
Value masked(const Value& value);

// The keys of a sensitive map are computed from a secret, as its values are.
std::string_view shown_key(const Value& map, const Member& member);
// `path`, which leads into `root`, with the mask for what lies inside a sensitive map: `data.(sensitive)`.
std::string shown_path(const std::string& path, const Value& root);

// Removes known secrets from text that a server or a program wrote.
class Scrubber {
 public:
  void learn(const Value& value);  // every sensitive part: plain, line by line, in and out of base64, and escaped
  std::string scrub(std::string_view text) const;

 private:
  std::vector<std::string> secrets_;
};

}  // namespace graft
