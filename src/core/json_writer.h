#pragma once

#include <string>
#include <string_view>

#include "core/value.h"

namespace graft {

// Compact JSON with sorted keys, so equal values give equal text. Secrets are written in clear; unknown is null.
std::string to_json(const Value& value);
std::string to_pretty_json(const Value& value);
void append_json(std::string& out, const Value& value);
void append_json_string(std::string& out, std::string_view text);

}  // namespace graft
