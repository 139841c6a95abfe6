#pragma once

// What catalog/derived/ says: programs wrote it, and it is read a line at a time.

#include <string>

#include "backends/provider/type_catalog.h"

namespace graft::provider {

// In a pattern, the part of an id that the cloud assigns.
inline constexpr std::string_view assigned_part = "{@id}";

// Patterns for a type's import id, the likeliest first. Any may be wrong.
const Names& derived_ids(const std::string& type);

bool has_passed_sweep(const std::string& type);

bool holds_assigned_part(const std::string& pattern);
Names fields_named_in(const std::string& pattern);

}  // namespace graft::provider
