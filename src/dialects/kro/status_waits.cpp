#include "dialects/kro/status_waits.h"

#include <algorithm>
#include <map>
#include <set>

#include "cel/analysis.h"
#include "core/json_writer.h"
#include "dialects/kro/definition.h"

namespace graft::dialects::kro {
namespace {

// A condition that reads a resource cannot be evaluated yet, and so is not sure to hold.
bool surely_holds(const cel::Template& condition, const Value& variables) {
  bool holds = false;
  Diagnostics().attempt(
      {}, [&] { holds = condition.evaluate([&](std::string_view name) { return variables.find(name); }).is_true(); });
  return holds;
}

// What reads a resource that is left out is left out too.
std::set<std::string> possibly_left_out(const Graph& graph) {
  std::multimap<std::string, std::string> readers;
  std::vector<std::string> open;
  for (const Resource& resource : graph.resources) {
    for (const cel::Template* input : inputs_of(resource)) {
      for (const cel::Reference& reference : input->references()) readers.emplace(reference.name, resource.id);
    }
    if (!std::all_of(resource.include_when.begin(), resource.include_when.end(),
                     [&](const cel::Template& condition) { return surely_holds(condition, graph.variables); })) {
      open.push_back(resource.id);
    }
  }
  std::set<std::string> ids;
  while (!open.empty()) {
    const std::string id = std::move(open.back());
    open.pop_back();
    if (!ids.insert(id).second) continue;
    for (auto [reader, end] = readers.equal_range(id); reader != end; ++reader) open.push_back(reader->second);
  }
  return ids;
}

std::string presence_test(const cel::Selection& selection) {
  std::string text = selection.name;
  for (const Path::Step& step : selection.path.steps()) {
    const std::string* key = std::get_if<std::string>(&step);
    if (key == nullptr) {
      text += fmt::format("[{}]", std::get<std::size_t>(step));
    } else {
      text += cel::is_identifier(*key) ? "." + *key : fmt::format("[{}]", to_json(*key));
    }
  }
  return fmt::format("${{has({})}}", text);
}

}  // namespace

void add_status_waits(Graph& graph) {
  const std::set<std::string> unsure = possibly_left_out(graph);
  std::map<std::string, std::set<std::string>> tests;
  for (const Resource& reader : graph.resources) {
    if (unsure.contains(reader.id)) continue;
    // A forEach may run no round, so only its first list is sure to be read.
    const cel::Template& read = reader.for_each.empty() ? reader.body : reader.for_each.front().list;
    for (const cel::Selection& selection : cel::selections_in(read)) {
      const std::vector<Path::Step>& steps = selection.path.steps();
      if (selection.always_needed && !steps.empty() && steps.front() == Path::Step("status")) {
        tests[selection.name].insert(presence_test(selection));
      }
    }
  }
  Diagnostics always_valid;
  for (Resource& resource : graph.resources) {
    for (const std::string& test : tests[resource.id]) {
      resource.ready_when.push_back(cel::Template::compile(placed(test, resource.position), always_valid));
    }
  }
}

}  // namespace graft::dialects::kro
