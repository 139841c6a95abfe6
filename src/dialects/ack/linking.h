#pragma once

#include "dialects/translate.h"
#include "model/stack.h"

namespace graft::dialects::ack {

// Gives ACK's manifests an Expander, and makes each depend on the resources of the graph that it names.
void translate_manifests(Graph& graph, const Context& context);

}  // namespace graft::dialects::ack
