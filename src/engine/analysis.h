#pragma once

#include <string>
#include <vector>

#include "engine/ordering.h"
#include "model/backend.h"
#include "model/stack.h"

namespace graft::engine {

// Where a graph stands in its stack.
struct Surroundings {
  const StackName& stack;
  const Drivers& drivers;
  std::string prefix;  // of its resources' ids
  Value target;        // inherited from the resource that expanded to it
  int depth = 0;       // of expansions
};

struct Analysis {
  Edges edges;
  std::vector<Gate> gates;
  Outline outline;                 // what the graph as a whole provides, and needs from outside
  std::vector<Error> ledger_uses;  // warnings for a run whose ledger is new
};

// Checks a graph and orders it, with every resource's value unknown. It contacts nothing.
Analysis analyse(const Graph& graph, const Surroundings& surroundings, Diagnostics& diagnostics);

// The same for a whole stack, with its outputs.
Analysis analyse(const Stack& stack, const Drivers& drivers, Diagnostics& diagnostics);

}  // namespace graft::engine
