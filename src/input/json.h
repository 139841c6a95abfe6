#pragma once

#include <string>
#include <string_view>

#include "core/value.h"

namespace graft::input {

// Reads JSON that a program wrote, fast and without positions. A number that 64 bits cannot hold keeps its digits as
// its spelling. Throws a terminal error that begins with `what`, such as "the API server's reply".
Value parse_json(std::string text, std::string_view what);

}  // namespace graft::input
