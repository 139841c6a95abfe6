#pragma once

#include <string_view>

#include "core/value.h"

namespace graft::aws {

// The content of the root element of one of AWS's replies. An element with children is a map, in which a name that
// comes more than once holds a list; any other is its text. Attributes are dropped. Throws a terminal error.
Value parse_xml(std::string_view text);

}  // namespace graft::aws
