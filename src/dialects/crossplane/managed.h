#pragma once

#include "dialects/translate.h"

namespace graft::dialects::crossplane {

// Gives each managed resource of a graph its Expander, its target, and the order that its references imply.
void translate_managed(Graph& graph, const Context& context, Diagnostics& diagnostics);

}  // namespace graft::dialects::crossplane
