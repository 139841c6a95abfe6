#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"

namespace graft::dialects::kro {

// One `name=value` after the `|` of a field's type.
struct Marker {
  std::string name;
  std::string value;  // without its quotes
};

// Both throw input errors without a position.
std::vector<Marker> parse_markers(std::string_view text);
// Adds a marker's meaning to a field's OpenAPI schema. `required` becomes `isRequired`, for the parent to take.
void apply_marker(const Marker& marker, Value& schema);

}  // namespace graft::dialects::kro
