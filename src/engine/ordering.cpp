#include "engine/ordering.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace graft::engine {
namespace {

std::unordered_set<std::size_t> reachable_from(std::size_t start, const Edges& edges) {
  std::unordered_set<std::size_t> seen{start};
  std::vector<std::size_t> open{start};
  while (!open.empty()) {
    const std::size_t here = open.back();
    open.pop_back();
    for (const std::size_t next : edges[here]) {
      if (seen.insert(next).second) open.push_back(next);
    }
  }
  return seen;
}

}  // namespace

// Depth first with a stack of its own, because a chain may be 200,000 long.
std::vector<std::vector<std::size_t>> find_cycles(const Edges& edges) {
  enum class Mark { fresh, on_path, in_cycle, left };
  std::vector<Mark> marks(edges.size(), Mark::fresh);
  std::vector<std::size_t> edges_taken(edges.size());
  std::vector<std::vector<std::size_t>> cycles;
  for (std::size_t start = 0; start < edges.size(); ++start) {
    if (marks[start] != Mark::fresh) continue;
    std::vector<std::size_t> path{start};
    marks[start] = Mark::on_path;
    while (!path.empty()) {
      const std::size_t here = path.back();
      if (edges_taken[here] == edges[here].size()) {
        marks[here] = Mark::left;
        path.pop_back();
        continue;
      }
      const std::size_t next = edges[here][edges_taken[here]++];
      if (marks[next] == Mark::fresh) {
        marks[next] = Mark::on_path;
        path.push_back(next);
      } else if (marks[next] == Mark::on_path && marks[here] == Mark::on_path) {
        cycles.emplace_back(std::find(path.begin(), path.end(), next), path.end());
        for (const std::size_t member : cycles.back()) marks[member] = Mark::in_cycle;
      }
    }
  }
  return cycles;
}

void add_implied_edges(const std::vector<Outline>& outlines, Edges& edges) {
  std::unordered_map<std::string_view, std::vector<std::size_t>> needers;
  for (std::size_t index = 0; index < outlines.size(); ++index) {
    for (const std::string& token : outlines[index].needs) needers[token].push_back(index);
  }
  for (std::size_t provider = 0; provider < outlines.size(); ++provider) {
    for (const std::string& token : outlines[provider].provides) {
      const auto found = needers.find(token);
      if (found == needers.end()) continue;
      const auto earlier = reachable_from(provider, edges);
      for (const std::size_t needer : found->second) {
        if (!earlier.contains(needer)) edges[needer].push_back(provider);
      }
    }
  }
  for (std::vector<std::size_t>& list : edges) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
}

}  // namespace graft::engine
