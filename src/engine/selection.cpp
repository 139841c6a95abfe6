#include "engine/selection.h"

#include <algorithm>

#include "core/text.h"

namespace graft::engine {
namespace {

std::string hint_for_unknown_id(const std::string& id, const std::vector<std::string>& ids) {
  for (const std::string& known : ids) {
    if (id.starts_with(known + "[") || id.starts_with(known + "/")) {
      return fmt::format("it would be a part of \"{}\", which runs as a whole", known);
    }
  }
  if (std::string nearest = suggest(id, ids); !nearest.empty()) return nearest;
  // A loose manifest's id ends with its name.
  const auto named = std::ranges::find_if(ids, [&](const std::string& known) { return known.ends_with("/" + id); });
  if (named != ids.end()) return fmt::format("did you mean \"{}\"?", *named);
  return id.find(',') == std::string::npos ? "graft graph lists the ids" : "give the flag once for each id";
}

std::vector<std::size_t> indexes_of_ids(const std::vector<std::string>& wanted, const std::vector<std::string>& ids,
                                        std::string_view flag, Diagnostics& diagnostics) {
  std::vector<std::size_t> indexes;
  for (const std::string& id : wanted) {
    if (const auto found = std::ranges::find(ids, id); found != ids.end()) {
      indexes.push_back(static_cast<std::size_t>(found - ids.begin()));
    } else {
      diagnostics.error({}, fmt::format("{} names \"{}\", which is no id of the stack", flag, id),
                        hint_for_unknown_id(id, ids));
    }
  }
  return indexes;
}

std::vector<bool> reached_from(std::vector<std::size_t> open, const Edges& edges) {
  std::vector<bool> reached(edges.size());
  while (!open.empty()) {
    const std::size_t index = open.back();
    open.pop_back();
    if (reached[index]) continue;
    reached[index] = true;
    open.insert(open.end(), edges[index].begin(), edges[index].end());
  }
  return reached;
}

Edges to_dependants(const Edges& edges) {
  Edges reversed(edges.size());
  for (std::size_t index = 0; index < edges.size(); ++index) {
    for (const std::size_t earlier : edges[index]) reversed[earlier].push_back(index);
  }
  return reversed;
}

}  // namespace

std::set<std::string> left_out_by(const Selection& selection, const Graph& graph, const Edges& edges,
                                  std::vector<Error>& warnings) {
  if (selection.is_whole()) return {};
  std::vector<std::string> ids;
  ids.reserve(graph.resources.size());
  for (const Resource& resource : graph.resources) ids.push_back(resource.id);
  Diagnostics diagnostics;
  const std::vector<std::size_t> only = indexes_of_ids(selection.only, ids, "--only", diagnostics);
  const std::vector<bool> needed = reached_from(only, edges);
  const std::vector<bool> skipped =
      reached_from(indexes_of_ids(selection.skip, ids, "--skip", diagnostics), to_dependants(edges));
  for (const std::size_t index : only) {
    if (!skipped[index]) continue;
    diagnostics.error({}, fmt::format("--only names {}, and --skip leaves it or what it needs out", ids[index]));
  }
  diagnostics.throw_if_any();

  std::vector<std::string> left_out;
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (skipped[index] || (!only.empty() && !needed[index])) left_out.push_back(ids[index]);
  }
  constexpr std::size_t most_named = 10;
  warnings.push_back({.message = fmt::format("this run prunes nothing{}{}", left_out.empty() ? "" : ", and leaves out ",
                                             join_some(left_out, most_named)),
                      .hint = "a run with no --only and no --skip does the rest"});
  return {left_out.begin(), left_out.end()};
}

}  // namespace graft::engine
