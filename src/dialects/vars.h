#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft::dialects {

// Applies each file's map, and then each NAME=VALUE, to `variables.vars`. A name that is not declared there is a
// warning, or an error if it is a near miss of one that would then keep its default.
void override_vars(const std::vector<Value>& files, const std::vector<std::string>& assignments, Value& variables,
                   Diagnostics& diagnostics);

}  // namespace graft::dialects
