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

}  // namespace graft::engine
