#pragma once

#include <string>

#include "core/error.h"
#include "model/stack.h"

namespace graft::dialects {

// Adds what each manifest's config.kubernetes.io/depends-on names to its dependsOn.
void follow_depends_on(Graph& graph, const std::string& default_namespace, Diagnostics& diagnostics);

}  // namespace graft::dialects
