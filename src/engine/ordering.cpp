#include "engine/ordering.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace graft::engine {
namespace {

using Indexes = std::vector<std::size_t>;

// Each of these costs a pass over the graph.
constexpr std::size_t most_single_gates = 64;

std::unordered_set<std::size_t> reachable_from(const Indexes& starts, const Edges& edges) {
  std::unordered_set<std::size_t> seen(starts.begin(), starts.end());
  Indexes open = starts;
  while (!open.empty()) {
    const std::size_t here = open.back();
    open.pop_back();
    for (const std::size_t next : edges[here]) {
      if (seen.insert(next).second) open.push_back(next);
    }
  }
  return seen;
}

Edges reversed(const Edges& edges) {
  Edges back(edges.size());
  for (std::size_t from = 0; from < edges.size(); ++from) {
    for (const std::size_t to : edges[from]) back[to].push_back(from);
  }
  return back;
}

// Moves those of `all` that are among `chosen` to the result.
Indexes take_out(Indexes& all, const std::unordered_set<std::size_t>& chosen) {
  Indexes taken;
  std::erase_if(all, [&](std::size_t index) {
    if (chosen.contains(index)) taken.push_back(index);
    return chosen.contains(index);
  });
  return taken;
}

// A member that has to come after a follower is entangled with it. The others of both sides keep their order.
void add_gates(Gate wanted, Edges& edges, std::vector<Gate>& gates) {
  const auto add = [&](Gate gate) {
    if (gate.earlier.empty() || gate.later.empty()) return;
    add_as_node(gate, edges);
    gates.push_back(std::move(gate));
  };
  const Indexes members = take_out(wanted.earlier, reachable_from(wanted.later, reversed(edges)));
  add(wanted);
  const Indexes followers = take_out(wanted.later, reachable_from(members, edges));
  add({members, wanted.later});
  for (std::size_t at = 0; at < std::min(members.size(), most_single_gates); ++at) {
    Gate single{{members[at]}, followers};
    take_out(single.later, reachable_from(single.earlier, edges));
    add(std::move(single));
  }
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
      const auto earlier = reachable_from({provider}, edges);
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

std::vector<Gate> gates_for(const std::vector<Ranking>& rankings, const Edges& edges) {
  std::map<std::string_view, Gate> wanted;
  for (std::size_t index = 0; index < rankings.size(); ++index) {
    for (const std::string& group : rankings[index].groups) wanted[group].earlier.push_back(index);
    for (const std::string& group : rankings[index].follows) wanted[group].later.push_back(index);
  }
  std::erase_if(wanted, [](const auto& each) { return each.second.earlier.empty() || each.second.later.empty(); });
  std::vector<Gate> gates;
  if (wanted.empty()) return gates;
  Edges with_gates = edges;
  for (auto& [group, gate] : wanted) add_gates(std::move(gate), with_gates, gates);
  return gates;
}

void add_as_node(const Gate& gate, Edges& edges) {
  for (const std::size_t index : gate.later) edges[index].push_back(edges.size());
  edges.push_back(gate.earlier);
}

}  // namespace graft::engine
