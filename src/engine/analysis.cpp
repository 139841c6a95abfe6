#include "engine/analysis.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "core/text.h"
#include "engine/evaluation.h"

namespace graft::engine {
namespace {

constexpr int deepest_expansion = 32;
const Value not_known = Value::unknown();

std::array<std::vector<std::string>*, 4> tokens_of(Outline& outline) {
  return {&outline.provides, &outline.needs, &outline.ranking.groups, &outline.ranking.follows};
}

void add_tokens(Outline& whole, Outline part) {
  const auto to = tokens_of(whole);
  const auto from = tokens_of(part);
  for (std::size_t at = 0; at < to.size(); ++at) {
    if (to[at]->empty()) {
      *to[at] = std::move(*from[at]);
    } else {
      to[at]->insert(to[at]->end(), from[at]->begin(), from[at]->end());
    }
  }
}

class GraphAnalyst {
 public:
  GraphAnalyst(const Graph& graph, const Surroundings& surroundings, Diagnostics& diagnostics)
      : graph_(graph), surroundings_(surroundings), diagnostics_(diagnostics) {
    indexes_.reserve(graph.resources.size());
    for (std::size_t index = 0; index < graph.resources.size(); ++index) add_id(index);
  }

  Analysis run() {
    const std::size_t count = graph_.resources.size();
    if (const std::size_t most = most_resources_in(surroundings_.stack); count > most) {
      diagnostics_.attempt({}, [&] { fail_too_many_resources(graph_.resources[most].position, surroundings_.stack); });
      return {};
    }
    analysis_.edges.resize(count);
    std::vector<Outline> outlines(count);
    for (std::size_t index = 0; index < count; ++index) {
      const Resource& resource = graph_.resources[index];
      check_lifecycle(resource.lifecycle);
      // A resource with no body has had its fault reported by the reader.
      if (!link(resource, analysis_.edges[index]) || resource.body.source().is_null()) continue;
      diagnostics_.attempt(resource.position, [&] { outlines[index] = outline_of(resource, analysis_.edges[index]); });
    }
    report_cycles();
    add_implied_edges(outlines, analysis_.edges);
    if (surroundings_.depth > 0) lift(outlines);
    std::vector<Ranking> rankings;
    rankings.reserve(count);
    for (Outline& outline : outlines) rankings.push_back(std::move(outline.ranking));
    analysis_.gates = gates_for(rankings, analysis_.edges);
    return std::move(analysis_);
  }

  void check_outputs(const cel::Template& outputs) {
    std::vector<std::size_t> ignored;
    if (link_template(outputs, {}, ignored)) diagnostics_.attempt({}, [&] { outputs.evaluate(scope_); });
  }

 private:
  void add_id(std::size_t index) {
    const Resource& resource = graph_.resources[index];
    if (resource.id.empty()) return;
    if (graph_.variables.contains(resource.id) || resource.id == "each") {
      diagnostics_.error(resource.position, fmt::format("\"{}\" is reserved, and cannot be an id", resource.id));
    } else if (const auto [first, fresh] = indexes_.emplace(resource.id, index); !fresh) {
      diagnostics_.error(resource.position, fmt::format("the id \"{}\" is used twice", resource.id),
                         "it is first used at " + graph_.resources[first->second].position.str());
    }
  }

  // A stack's defaults reach many resources, and are warned of once.
  void check_lifecycle(const Value& keys) {
    Diagnostics odd;
    warn_of_odd_lifecycle(read_lifecycle(keys, diagnostics_), keys.position(), odd);
    for (const Error& warning : odd.warnings()) {
      if (warned_.insert(warning.str()).second) diagnostics_.warn(warning.position, warning.message, warning.hint);
    }
  }

  std::string hint_for(const std::string& name) const {
    std::vector<std::string> names;
    for (const Member& variable : graph_.variables.members()) names.push_back(variable.key);
    // Suggesting costs a pass over every id, which a file full of faults would repeat.
    constexpr std::size_t most_suggestions = 50;
    for (const Resource& resource : graph_.resources) {
      if (diagnostics_.errors().size() >= most_suggestions) break;
      if (resource.id.starts_with(name + "-"))
        return fmt::format("an expression cannot name \"{}\": use _", resource.id);
      names.push_back(resource.id);
    }
    return suggest(name, names);
  }

  bool link_template(const cel::Template& expressions, const std::vector<std::string>& bound,
                     std::vector<std::size_t>& edges) {
    bool resolved = true;
    for (const cel::Reference& reference : expressions.references()) {
      if (graph_.variables.contains(reference.name) || std::count(bound.begin(), bound.end(), reference.name) != 0)
        continue;
      if (const auto found = indexes_.find(reference.name); found != indexes_.end()) {
        edges.push_back(found->second);
        continue;
      }
      const std::string hint = hint_for(reference.name);
      diagnostics_.error(reference.position, fmt::format("unknown reference \"{}\"", reference.name),
                         hint.empty() ? R"(name a resource's id or vars; a literal ${ is written ${"${"})" : hint);
      resolved = false;
    }
    return resolved;
  }

  bool link_target(const Resource& resource, const std::vector<std::string>& bound, std::vector<std::size_t>& edges) {
    if (resource.target.empty()) return true;
    if (const auto found = graph_.targets.find(resource.target); found != graph_.targets.end()) {
      return link_template(found->second, bound, edges);
    }
    std::vector<std::string> names;
    for (const auto& [name, target] : graph_.targets) names.push_back(name);
    const std::string hint = suggest(resource.target, names);
    diagnostics_.error(resource.position, fmt::format("unknown target \"{}\"", resource.target),
                       hint.empty() ? "declare it under spec.targets" : hint);
    return false;
  }

  void check_readiness(const Resource& resource, const std::vector<std::string>& bound) {
    for (const cel::Template& condition : resource.ready_when) {
      for (const cel::Reference& reference : condition.references()) {
        if (reference.name == resource.id || reference.name == "each" || graph_.variables.contains(reference.name) ||
            std::count(bound.begin(), bound.end(), reference.name) != 0) {
          continue;
        }
        diagnostics_.error(reference.position, fmt::format("readyWhen cannot read \"{}\"", reference.name),
                           fmt::format("it reads the resource itself, as {} or each, and vars", resource.id));
      }
    }
  }

  // Returns whether every name was found.
  bool link(const Resource& resource, std::vector<std::size_t>& edges) {
    bool resolved = true;
    std::vector<std::string> bound;
    for (const Iterator& iterator : resource.for_each) {
      resolved = link_template(iterator.list, bound, edges) && resolved;
      bound.push_back(iterator.name);
    }
    for (const cel::Template& condition : resource.include_when) {
      resolved = link_template(condition, bound, edges) && resolved;
    }
    resolved = link_template(resource.body, bound, edges) && resolved;
    resolved = link_target(resource, bound, edges) && resolved;
    check_readiness(resource, bound);
    for (const std::string& id : resource.depends_on) {
      if (const auto found = indexes_.find(id); found != indexes_.end()) {
        edges.push_back(found->second);
      } else {
        diagnostics_.error(resource.position, fmt::format("dependsOn names \"{}\", which is no id", id), hint_for(id));
      }
    }
    return resolved;
  }

  Outline outline_of(const Resource& resource, const std::vector<std::size_t>& edges) {
    Outline outline;
    if (is_included_whole(resource, scope_) == Value(false)) return outline;
    std::optional<std::vector<Item>> items = evaluate_items(resource, scope_);
    if (!items) {
      items.emplace(1);
      for (const Iterator& iterator : resource.for_each) items->front().bindings.set(iterator.name, not_known);
    }
    for (const Item& item : *items) {
      const cel::Scope scope = with_bindings(item.bindings, scope_);
      if (!resource.for_each.empty() && evaluate_conditions(resource.include_when, scope) == Value(false)) continue;
      Subject subject = evaluate_subject(resource, graph_, surroundings_.target, scope);
      subject.stack = surroundings_.stack;
      subject.id = surroundings_.prefix + resource.id + item.suffix;
      Outline part = resource.expander ? expand(resource, subject, edges) : inspect(subject);
      // A driver cannot tell apart targets that are not known yet.
      if (!resource.target.empty() && subject.target.contains_unknown()) {
        for (std::vector<std::string>* tokens : tokens_of(part)) {
          for (std::string& token : *tokens) token += fmt::format(" of {}{}", surroundings_.prefix, resource.target);
        }
      }
      add_tokens(outline, std::move(part));
    }
    for (std::vector<std::string>* tokens : tokens_of(outline)) {
      std::sort(tokens->begin(), tokens->end());
      tokens->erase(std::unique(tokens->begin(), tokens->end()), tokens->end());
    }
    return outline;
  }

  Outline inspect(const Subject& subject) {
    Outline outline = surroundings_.drivers.at(subject.kind)->inspect(subject, diagnostics_);
    const auto uses_ledger = [&](std::string_view what) {
      analysis_.ledger_uses.push_back({ErrorKind::input,
                                       fmt::format("the ledger is new, and {} relies on it for {}", subject.id, what),
                                       "if this stack has run before, point --ledger at its ledger", subject.position});
    };
    if (subject.lifecycle.create == Create::once) uses_ledger("create: once");
    if (!subject.lifecycle.adopt) uses_ledger("adopt: false");
    if (!outline.needs_ledger.empty()) uses_ledger(outline.needs_ledger);
    return outline;
  }

  Outline expand(const Resource& resource, const Subject& subject, const std::vector<std::size_t>& edges) {
    if (surroundings_.depth == deepest_expansion) {
      fail_at(resource.position, fmt::format("definitions are nested more than {} levels deep", deepest_expansion),
              "a definition may hold an instance of itself");
    }
    Value::Members dependencies;
    for (const std::size_t index : edges) dependencies.push_back({graph_.resources[index].id, not_known});
    const std::optional<Expansion> expansion =
        resource.expander->expand({resource, subject.body, subject.target, Value::map(std::move(dependencies))});
    if (!expansion) return {};
    const Surroundings inner{surroundings_.stack, surroundings_.drivers, subject.id + "/", subject.target,
                             surroundings_.depth + 1};
    Analysis analysis = analyse(expansion->graph, inner, diagnostics_);
    analysis_.ledger_uses.insert(analysis_.ledger_uses.end(), analysis.ledger_uses.begin(), analysis.ledger_uses.end());
    return std::move(analysis.outline);
  }

  void report_cycles() {
    for (const std::vector<std::size_t>& cycle : find_cycles(analysis_.edges)) {
      std::vector<std::string> ids;
      ids.reserve(cycle.size() + 1);
      for (const std::size_t index : cycle) ids.push_back(graph_.resources[index].id);
      ids.push_back(ids.front());
      diagnostics_.error(graph_.resources[cycle.front()].position,
                         "these resources wait for one another: " + join(ids, " -> "),
                         "remove one of the references, or an item of dependsOn");
    }
  }

  void lift(const std::vector<Outline>& outlines) {
    Outline& whole = analysis_.outline;
    for (const Outline& outline : outlines) add_tokens(whole, outline);
    const std::set<std::string> provided(whole.provides.begin(), whole.provides.end());
    std::erase_if(whole.needs, [&](const std::string& token) { return provided.contains(token); });
  }

  const Graph& graph_;
  const Surroundings& surroundings_;
  Diagnostics& diagnostics_;
  std::unordered_map<std::string_view, std::size_t> indexes_;
  std::set<std::string> warned_;
  Analysis analysis_;
  const cel::Scope scope_ = [this](std::string_view name) {
    return indexes_.contains(name) ? &not_known : graph_.variables.find(name);
  };
};

}  // namespace

Analysis analyse(const Graph& graph, const Surroundings& surroundings, Diagnostics& diagnostics) {
  return GraphAnalyst(graph, surroundings, diagnostics).run();
}

Analysis analyse(const Stack& stack, const Drivers& drivers, Diagnostics& diagnostics) {
  const Surroundings surroundings{stack.name, drivers};
  GraphAnalyst analyst(stack.graph, surroundings, diagnostics);
  analyst.check_outputs(stack.outputs);
  return analyst.run();
}

}  // namespace graft::engine
