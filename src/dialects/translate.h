#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/error.h"
#include "dialects/cluster_reader.h"
#include "model/shape.h"
#include "model/stack.h"

namespace graft::dialects {

namespace kro {
struct Definition;
}

struct Context {
  std::shared_ptr<Schemas> schemas;
  std::string default_namespace = "default";  // for a manifest that names none
  // Checks a kro definition's graph, which may have no instance to be checked through. Optional.
  std::function<void(const Stack&, Diagnostics&)> validate;
  // Chooses the providers that `spec.providers` asks for, before `schemas` is used. Optional.
  std::function<void(const Value& pins, Diagnostics&)> pin_providers;
  ClusterReader read_object;     // unset where no cluster may be contacted
  bool may_assume_roles = true;  // false if the caller assumes the role that a Namespace names
  std::vector<std::shared_ptr<const kro::Definition>> definitions;  // those known from outside the graph
  std::vector<const kro::Definition*> enclosing;                    // those whose instances the graph is inside
  Value outer_targets;  // inside an instance: the stack's targets that read no resource, by name
};

// Whether the manifest asks to go to the cluster as a plain object, whatever its kind.
bool is_passthrough(const Value& manifest);

// A template's value before any resource's is known. Where an expression fails, its string is unknown.
Value foresee(const cel::Template& tree, const Graph& graph);

// Gives each manifest of another tool an Expander, so that the engine meets only the kinds of resource that it knows.
void translate(Graph& graph, const Context& context, Diagnostics& diagnostics);

}  // namespace graft::dialects
