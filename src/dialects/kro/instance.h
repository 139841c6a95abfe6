#pragma once

#include <functional>
#include <memory>

#include "dialects/kro/definition.h"
#include "dialects/translate.h"
#include "model/stack.h"

namespace graft::dialects::kro {

// Takes the definitions out of a graph, and gives their instances an Expander, as it does for instances of the
// definitions in `context`.
void translate_instances(Graph& graph, const Context& context, Diagnostics& diagnostics);

// What an instance in `outer` expands to, as far as can be told before any resource's value is known. It is empty for
// another resource, for an instance with a fault, and if no definition holds a manifest that `is_wanted`.
Graph foresee_graph(const Resource& resource, const Graph& outer, const std::function<bool(const Value&)>& is_wanted);

// An instance that was read from a cluster, as a stack of its name. The outputs are the fields of `schema.status`, and
// may be sensitive. Instances inside it are expanded if `context.definitions` has their kind, and are plain objects if
// not. Its faults are found by the engine.
Stack instance_stack(std::shared_ptr<const Definition> definition, const Value& instance, const Context& context);

}  // namespace graft::dialects::kro
