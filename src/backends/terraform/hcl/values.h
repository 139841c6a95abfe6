#pragma once

#include <string>
#include <string_view>

#include "core/value.h"

namespace graft::terraform::hcl {

// Whether the text begins, after its comments, with `NAME =`.
bool begins_with_assignment(std::string_view text);

// The variables of a .tfvars file, as a map with positions. The text has no byte order mark and no CR. Throws an input
// error for anything but literal values and arithmetic on numbers.
Value parse_variables(std::string_view text, const std::string& file);

}  // namespace graft::terraform::hcl
