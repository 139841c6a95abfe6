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

// Removes known secrets from text that a server or a program wrote.
class Scrubber {
 public:
  void learn(const Value& value);  // every sensitive part: plain, in and out of base64, and escaped as in JSON
  std::string scrub(std::string_view text) const;

 private:
  std::vector<std::string> secrets_;
};

}  // namespace graft
