#include "engine/walk.h"

#include <algorithm>
#include <utility>

#include "engine/analysis.h"
#include "engine/evaluation.h"

namespace graft::engine {
namespace {

using Outcome = Node::Outcome;

cel::Scope scope_of(const Frame& frame) {
  return [&frame](std::string_view name) -> const Value* {
    const auto found = frame.nodes.find(name);
    return found != frame.nodes.end() ? &found->second->value : frame.graph->variables.find(name);
  };
}

Value variables_of(const Node& node) {
  Value variables = node.frame->graph->variables;
  if (node.bindings) {
    for (const Member& binding : node.bindings->members()) variables.set(binding.key, binding.value);
  }
  return variables;
}

// The id of the outermost ancestor that is reported as one row, if there is one.
std::string whole_of(const Node& node) {
  std::string whole;
  for (const Node* each = &node; each != nullptr; each = each->parent) {
    if (each->expansion && each->expansion->one_row) whole = each->id;
  }
  return whole;
}

Lineage lineage_of(const Node& node) {
  Lineage lineage{.row = whole_of(node)};
  for (const Node* each = &node; each != nullptr; each = each->parent) {
    if (each != &node) lineage.parents.insert(lineage.parents.begin(), each->id);
    for (const Node* dependency : each->dependencies) lineage.depends_on.push_back(dependency->id);
  }
  return lineage;
}

bool has_polling_ancestor(const Node& node) {
  for (const Node* each = node.parent; each != nullptr; each = each->parent) {
    if (each->expansion && !each->resource->ready_when.empty()) return true;
  }
  return false;
}

bool failed_before_finding_a_cloud_object(const Node& node) {
  if (!node.row || !node.row->error || !node.row->uid.empty()) return false;
  const Resource& resource = *node.resource;
  return resource.expander || resource.kind == ResourceKind::provider || resource.kind == ResourceKind::module;
}

Row& set_row(Node& node, Row row) { return *(node.row = std::make_unique<Row>(std::move(row))); }

void add_rows_of(Node& node, Rows& rows) {
  for (Node* child : node.children) add_rows_of(*child, rows);
  if (const std::unique_ptr<Row> row = std::move(node.row)) rows.add(std::move(*row), whole_of(node));
}

Value value_of_children(const Node& node) {
  Value values = node.expansion ? Value::map() : Value::list();
  for (const Node* child : node.children) {
    if (child->outcome == Outcome::excluded) continue;
    if (node.expansion) {
      values.set(child->resource->id, child->value);
    } else {
      values.push_back(child->value);
    }
  }
  return node.expansion && node.expansion->summarise ? node.expansion->summarise(values) : values;
}

}  // namespace

Walk::Walk(Run& run, const Stack& stack, const Edges& edges) : run_(run), stack_(stack) {
  for (const cel::Reference& reference : stack.outputs.references()) read_by_outputs_.insert(reference.name);
  roots_ = add_graph(frames_.emplace_back(Frame{&stack.graph}), edges, nullptr);
  open_roots_ = roots_.size();
}

void Walk::run() {
  run_.drive_until([this] { return open_roots_ == 0; });
}

std::map<std::string, Error> Walk::hold_back_deleting_modules() {
  std::map<std::string, Error> held;
  const std::map<std::string, std::string> doomed = run_.records.doomed_parts();
  if (doomed.empty()) return held;
  const auto unresolved = std::find_if(nodes_.begin(), nodes_.end(), failed_before_finding_a_cloud_object);
  if (unresolved == nodes_.end()) return held;
  for (Node& node : nodes_) {
    const auto part = doomed.find(node.id);
    if (part == doomed.end() || !node.row || !node.row->writes) continue;
    const Error error{
        ErrorKind::terminal,
        fmt::format("it would delete {}, and {}, which failed, may name that object", part->second, unresolved->id),
        fmt::format("keep that part in the module until {} no longer fails", unresolved->id), node.resource->position};
    node.row->error = error;
    node.row->writes = false;
    const std::string whole = whole_of(node);
    held.emplace(whole.empty() ? node.id : whole, error);
  }
  return held;
}

void Walk::add_rows(Rows& rows) {
  rows.reserve(nodes_.size());
  for (Node* root : roots_) add_rows_of(*root, rows);
}

Node& Walk::add_node(std::string id, const Resource& resource, Frame& frame, Node* parent) {
  run_.records.declare(id);
  return nodes_.emplace_back(
      Node{.id = std::move(id), .resource = &resource, .frame = &frame, .parent = parent, .value = Value::unknown()});
}

std::vector<Node*> Walk::add_graph(Frame& frame, const Edges& edges, Node* parent) {
  std::vector<Node*> nodes;
  frame.nodes.reserve(frame.graph->resources.size());
  for (const Resource& resource : frame.graph->resources) {
    nodes.push_back(
        &add_node(parent != nullptr ? parent->id + "/" + resource.id : resource.id, resource, frame, parent));
    frame.nodes.emplace(resource.id, nodes.back());
  }
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const std::size_t earlier : edges[index]) {
      nodes[index]->dependencies.push_back(nodes[earlier]);
      nodes[earlier]->dependants.push_back(nodes[index]);
    }
    nodes[index]->unmet = edges[index].size();
    if (edges[index].empty()) schedule(*nodes[index]);
  }
  return nodes;
}

void Walk::schedule(Node& node) {
  run_.loop.post([this, &node] { begin(node); });
}

void Walk::begin(Node& node) {
  if (follows_dependencies(node)) return;
  if (const auto failure = failure_of([&] { evaluate(node); })) fail_node(node, *failure);
}

// Ends the node, and returns true, if what it depends on leaves it nothing to do.
bool Walk::follows_dependencies(Node& node) {
  node.changes = node.parent != nullptr && node.parent->changes;
  const Node* worst = nullptr;
  for (const Node* dependency : node.dependencies) {
    node.changes = node.changes || dependency->changes;
    const bool only_orders = dependency->outcome == Outcome::excluded &&
                             !reads(*node.resource, *node.frame->graph, dependency->resource->id);
    if (!only_orders && (worst == nullptr || dependency->outcome > worst->outcome)) worst = dependency;
  }
  if (worst == nullptr || worst->outcome == Outcome::ready) return false;
  if (worst->outcome != Outcome::excluded) {
    const bool failed = worst->outcome == Outcome::failed;
    mark_blocked(set_row(node, {.id = node.id}),
                 failed ? fmt::format("it depends on {}, which failed", worst->id) : worst->id + " comes first",
                 failed);
  }
  end(node, worst->outcome);
  return true;
}

void Walk::evaluate(Node& node) {
  const Resource& resource = *node.resource;
  const cel::Scope outer = scope_of(*node.frame);
  const cel::Scope scope = node.bindings ? with_bindings(*node.bindings, outer) : outer;
  const Value included =
      node.bindings ? evaluate_conditions(resource.include_when, scope) : is_included_whole(resource, scope);
  if (included.is_unknown()) return defer(node, "whether it is included is known only after apply");
  if (!included.is_true()) return end(node, Outcome::excluded);
  if (!resource.for_each.empty() && !node.bindings) return begin_rounds(node, scope);

  Subject subject = evaluate_subject(resource, *node.frame->graph, node.frame->target, scope);
  subject.stack = run_.stack;
  subject.id = node.id;
  subject.awaits_dependency = node.changes;
  if (subject.target.contains_unknown()) return defer(node, "its target is known only after apply");
  if (subject.body.is_unknown()) return defer(node, "it is known only after apply");
  if (resource.expander) return begin_expansion(node, subject);
  begin_job(node, std::move(subject));
}

void Walk::begin_rounds(Node& node, const cel::Scope& scope) {
  std::optional<std::vector<Item>> items = evaluate_items(*node.resource, scope);
  if (!items) return defer(node, "its forEach list is known only after apply");
  if (nodes_.size() + items->size() > most_resources_in(run_.stack) + stack_.graph.resources.size()) {
    fail_too_many_resources(node.resource->position, run_.stack);
  }
  for (Item& item : *items) {
    Node& round = add_node(node.id + item.suffix, *node.resource, *node.frame, &node);
    round.bindings = std::move(item.bindings);
    node.children.push_back(&round);
    schedule(round);
  }
  await_children(node);
}

void Walk::begin_expansion(Node& node, const Subject& subject) {
  Value dependencies = Value::map();
  for (const Node* dependency : node.bindings ? node.parent->dependencies : node.dependencies) {
    if (dependency->outcome == Outcome::ready) dependencies.set(dependency->resource->id, dependency->value);
  }
  std::optional<Expansion> expansion =
      node.resource->expander->expand({*node.resource, subject.body, subject.target, dependencies});
  if (!expansion) return defer(node, "its parts are known only after apply");

  const int depth = node.frame->depth + 1;
  Diagnostics diagnostics;
  const Analysis analysis =
      analyse(expansion->graph, {run_.stack, run_.drivers, node.id + "/", subject.target, depth}, diagnostics);
  diagnostics.throw_if_any();
  if (nodes_.size() + expansion->graph.resources.size() > 2 * most_resources_in(run_.stack)) {
    fail_too_many_resources(node.resource->position, run_.stack);
  }
  node.expansion = std::make_unique<Expansion>(std::move(*expansion));
  node.children =
      add_graph(frames_.emplace_back(Frame{&node.expansion->graph, subject.target, depth}), analysis.edges, &node);
  await_children(node);
}

void Walk::await_children(Node& node) {
  run_.records.withdraw(node.id);
  node.open_children = node.children.size();
  if (node.children.empty()) on_children_done(node);
}

void Walk::begin_job(Node& node, Subject subject) {
  if (run_.options.write && subject.body.contains_unknown()) {
    fail_at(subject.position, "it needs a value that is still unknown");
  }
  ConvergeJob::Readiness readiness;
  if (!node.resource->ready_when.empty()) {
    readiness = [resource = node.resource, variables = variables_of(node)](const Value& value) {
      return unmet_readiness(*resource, value, variables);
    };
  }
  node.job = std::make_unique<ConvergeJob>(run_, std::move(subject), lineage_of(node), std::move(readiness));
  node.job->start([this, &node] { on_job_done(node); });
}

void Walk::on_job_done(Node& node) {
  const bool is_read = node.parent != nullptr || !node.dependants.empty() || read_by_outputs_.contains(node.id);
  if (is_read && !node.job->row().error) node.value = node.job->value();
  if (has_polling_ancestor(node)) {
    set_row(node, node.job->row());
  } else {
    set_row(node, std::move(node.job->row()));
    node.job.reset();
  }
  const Row& row = *node.row;
  if (row.error) return end(node, Outcome::failed);
  if (run_.options.write) return end(node, row.waiting_for.empty() ? Outcome::ready : Outcome::stalled);
  node.changes = node.changes || row.writes || row.deferred || !row.waiting_for.empty();
  end(node, Outcome::ready);
}

void Walk::on_children_done(Node& node) {
  Outcome outcome = Outcome::ready;
  for (const Node* child : node.children) {
    node.changes = node.changes || child->changes;
    if (child->outcome != Outcome::excluded) outcome = std::max(outcome, child->outcome);
  }
  // Outputs show what is known of it, as they do of a single resource that is waited for.
  if (outcome == Outcome::stalled) failure_of([&] { node.value = value_of_children(node); });
  if (outcome != Outcome::ready) return end(node, outcome);

  std::string unmet;
  const auto failure = failure_of([&] {
    node.value = value_of_children(node);
    if (node.expansion) unmet = unmet_readiness(*node.resource, node.value, variables_of(node));
  });
  if (failure) return fail_node(node, *failure);
  node.row.reset();
  if (unmet.empty()) {
    if (node.children.empty() && node.expansion) set_row(node, {.id = node.id, .reason = "it has nothing to write"});
    return end(node, Outcome::ready);
  }
  if (!run_.options.write) node.value.mark_open();
  if (!run_.options.write && node.changes) return end(node, Outcome::ready);
  set_row(
      node,
      {.id = node.id, .reason = "it is not ready", .waiting_for = fmt::format("{} to be ready: {}", node.id, unmet)});
  node.changes = !run_.options.write;
  if (!run_.options.write || !run_.options.waits)
    return end(node, run_.options.write ? Outcome::stalled : Outcome::ready);
  if (run_.is_halted()) return fail_node(node, Failure(run_.halt_error("while waiting for " + node.row->waiting_for)));
  if (node.polls == 0) run_.announce(Progress::Step::waiting, *node.row);
  run_.loop.post_after(backoff(node.polls++, Duration(500), Duration(10'000)), [this, &node] { refresh(node); });
}

// Reads a resource's parts again, because its readyWhen does not hold yet.
void Walk::refresh(Node& node) {
  if (node.job) {
    node.job->only_refresh();
    return node.job->start([this, &node] { on_job_done(node); });
  }
  node.open_children = 1;  // holds the node open until every child has been started
  for (Node* child : node.children) {
    if (child->outcome == Outcome::excluded) continue;
    ++node.open_children;
    refresh(*child);
  }
  if (--node.open_children == 0) on_children_done(node);
}

void Walk::defer(Node& node, std::string reason) {
  if (run_.options.write) fail_at(node.resource->position, "it needs a value that is still unknown: " + reason);
  run_.records.hold(node.id);
  set_row(node, {.id = node.id, .action = Action::wait, .reason = std::move(reason), .deferred = true});
  node.changes = true;
  end(node, Outcome::ready);
}

void Walk::fail_node(Node& node, const Failure& failure) {
  set_row(node, {.id = node.id, .error = merged_error(failure)});
  if (!node.row->error->position.known()) node.row->error->position = node.resource->position;
  node.value = Value::unknown();
  end(node, Outcome::failed);
}

void Walk::end(Node& node, Outcome outcome) {
  if (outcome == Outcome::excluded) run_.records.withdraw(node.id);
  if (node.polls > 0) run_.announce(Progress::Step::done, node.row ? *node.row : Row{.id = node.id});
  if (std::exchange(node.outcome, outcome) == Outcome::pending) {
    for (Node* dependant : node.dependants) {
      if (--dependant->unmet == 0) schedule(*dependant);
    }
  }
  if (node.parent == nullptr) {
    --open_roots_;
  } else if (--node.parent->open_children == 0) {
    on_children_done(*node.parent);
  }
}

Value Walk::outputs(std::vector<Error>& errors) const {
  Value last = run_.ledger.outputs();
  Value outputs;
  if (const auto failure = failure_of([&] { outputs = stack_.outputs.evaluate(scope_of(frames_.front())); })) {
    errors.insert(errors.end(), failure->errors().begin(), failure->errors().end());
    return last;
  }
  const bool all_ready =
      std::all_of(roots_.begin(), roots_.end(), [](const Node* root) { return root->outcome <= Outcome::excluded; });
  const bool will_be_known =
      !run_.options.write && std::any_of(roots_.begin(), roots_.end(), [](const Node* root) { return root->changes; });
  Value known = Value::map();
  for (const Member& output : outputs.members()) {
    if (will_be_known || !output.value.contains_unknown()) {
      known.set(output.key, output.value);
    } else if (!all_ready && last.contains(output.key)) {
      known.set(output.key, last[output.key]);
    }
  }
  return known;
}

}  // namespace graft::engine
