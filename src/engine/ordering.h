#pragma once

#include <string>
#include <vector>

#include "model/backend.h"

namespace graft::engine {

// For each resource of a graph, the indexes of those that it comes after.
using Edges = std::vector<std::vector<std::size_t>>;

// One cycle from each knot, each in the order of its edges.
std::vector<std::vector<std::size_t>> find_cycles(const Edges& edges);

// Puts each resource after those that provide what it needs. An edge that would close a cycle is left out: a Namespace
// that reads from its own contents has to exist already.
void add_implied_edges(const std::vector<Outline>& outlines, Edges& edges);

// All of `later` come after all of `earlier`, at the cost of their sum and not of their product.
struct Gate {
  std::vector<std::size_t> earlier;
  std::vector<std::size_t> later;
};

// The gates that the rankings ask for, less each pair that the edges put the other way round. There may be more edge
// lists than rankings.
std::vector<Gate> gates_for(const std::vector<Ranking>& rankings, const Edges& edges);
void add_as_node(const Gate& gate, Edges& edges);

}  // namespace graft::engine
