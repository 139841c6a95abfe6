#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft {

// Reports each key of `map` that is not among `known`, with the nearest one. `what` reads as in "a resource".
// Returns false, and reports that, if it is neither a map nor null. An unknown value passes.
bool check_keys(const Value& map, std::string_view what, const std::vector<std::string>& known,
                Diagnostics& diagnostics);

}  // namespace graft
