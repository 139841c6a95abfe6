#pragma once

#include <string_view>
#include <vector>

#include "cel/syntax.h"

namespace graft::cel {

// Both throw an input error without a position.
Node parse_expression(std::string_view text);

// The parts of a string: its text as literals, and what each `${...}` holds.
std::vector<Node> parse_pieces(std::string_view text);

inline bool holds_expression(std::string_view text) { return text.find("${") != std::string_view::npos; }

}  // namespace graft::cel
