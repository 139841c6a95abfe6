#pragma once

#include <string_view>

#include "cel/fault.h"
#include "cel/syntax.h"

namespace graft::cel {

// How the message begins when an expression selects what is not there.
inline constexpr std::string_view no_such_key = "no such key";
inline constexpr std::string_view no_such_item = "no such item";

// The result of a `select` or `has` node.
Datum select(const Node& node, const Datum& operand, const Datum& key, Budget& budget);

}  // namespace graft::cel
