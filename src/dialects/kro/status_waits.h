#pragma once

#include "model/stack.h"

namespace graft::dialects::kro {

// kro holds a resource back until the status fields that it reads exist. This says the same as readyWhen conditions on
// the resources that are read, for each reader that is sure to be included.
void add_status_waits(Graph& graph);

}  // namespace graft::dialects::kro
