#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "model/stack.h"

namespace graft::dialects {

// The keys of `own`, and of the defaults those that neither it nor its role sets.
Value inherited_lifecycle(const Value& defaults, Value own);

// Gives each resource the stack's defaults. `assignments` are KEY=VALUE, and outrank spec.lifecycle.
void apply_lifecycle_defaults(const std::vector<std::string>& assignments, Stack& stack, Diagnostics& diagnostics);

}  // namespace graft::dialects
