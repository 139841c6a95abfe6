#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/error.h"
#include "engine/ordering.h"
#include "model/stack.h"

namespace graft::engine {

// The part of a stack that a run is for, by the ids of top-level resources.
struct Selection {
  std::vector<std::string> only;  // these and what they need
  std::vector<std::string> skip;  // not these, nor their dependants

  bool is_whole() const { return only.empty() && skip.empty(); }
};

// The ids that the run leaves alone, of which it adds a warning. Throws for an id that the graph does not have.
std::set<std::string> left_out_by(const Selection& selection, const Graph& graph, const Edges& edges,
                                  std::vector<Error>& warnings);

}  // namespace graft::engine
