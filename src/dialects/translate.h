#pragma once

#include <memory>
#include <string>

#include "core/error.h"
#include "model/shape.h"
#include "model/stack.h"

namespace graft::dialects {

struct Context {
  std::shared_ptr<Schemas> schemas;
  std::string default_namespace = "default";  // for a manifest that names none
};

// Whether the manifest asks to go to the cluster as a plain object, whatever its kind.
bool is_passthrough(const Value& manifest);

// Gives each manifest of another tool an Expander, so that the engine meets only the kinds of resource that it knows.
void translate(Graph& graph, const Context& context, Diagnostics& diagnostics);

}  // namespace graft::dialects
