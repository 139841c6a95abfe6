#include "controller/kinds/stack_kind.h"

#include <algorithm>

#include "catalog/catalog.h"
#include "controller/conditions.h"
#include "dialects/depends_on.h"
#include "dialects/lifecycle_defaults.h"
#include "model/stack_reader.h"

namespace graft::controller {
namespace {

Value counts_of(const Report& report) {
  const auto count = [&](const auto& is_counted) {
    return std::count_if(report.rows.begin(), report.rows.end(), is_counted);
  };
  const auto failed = count([](const Row& row) { return row.error.has_value(); });
  const auto waiting = count([](const Row& row) { return !row.error && !row.waiting_for.empty(); });
  const auto total = count([](const Row& row) { return row.error || !row.waiting_for.empty() || !has_left(row); });
  return Value::map({{"failed", failed}, {"ready", total - failed - waiting}, {"total", total}, {"waiting", waiting}});
}

Value failures_of(const Outcome& outcome) {
  Value failures = Value::list();
  for (const Trouble& trouble : outcome.failures) {
    Value failure = Value::map({{"message", trouble.message}, {"reason", trouble.reason}});
    if (!trouble.id.empty()) failure.set("id", trouble.id);
    failures.push_back(std::move(failure));
  }
  return failures;
}

Stack stack_in(const Value& object, const dialects::Context& context, Diagnostics& diagnostics) {
  Stack stack = read_stack(object, "", diagnostics);
  diagnostics.attempt({}, [&] {
    dialects::follow_depends_on(stack.graph, context.default_namespace, diagnostics);
    context.pin_providers(stack.providers, diagnostics);
    dialects::translate(stack.graph, context, diagnostics);
  });
  dialects::apply_lifecycle_defaults({}, stack, diagnostics);
  return stack;
}

class StackKind final : public Kind {
 public:
  StackKind() : Kind(catalog::load("controller/stack.yaml")) {}

  Controls controls(const Value& object) const override {
    const Value& spec = object["spec"];
    const std::string& approval = spec["approval"].str();
    return {.suspend = spec["suspend"].is_true(),
            .manual_approval = !approval.empty() && approval != "automatic",
            .spent_approval = object["status"]["lastApprovedPlan"].str(),
            .service_account = spec["serviceAccountName"].str()};
  }

  // As the CLI names it with `--ledger cluster`, so that either can carry on from the other.
  StackName stack_name(const Value& object) const override {
    return {object["metadata"]["name"].str(), object["metadata"]["namespace"].str()};
  }

  Stack declare(const Value& object, Surroundings& surroundings) const override {
    Diagnostics diagnostics;
    Stack stack = stack_in(object, surroundings.context(), diagnostics);
    surroundings.use_catalog(stack.catalog, diagnostics);
    diagnostics.throw_if_any();
    if (stack.graph.resources.empty()) {
      fail(ErrorKind::input, "the Stack holds no resources", "to tear it down, delete the Stack");
    }
    return stack;
  }

  Stack last_declared(const Value& object, Surroundings& surroundings) const override {
    Diagnostics ignored;
    return stack_in(object, surroundings.context(), ignored);
  }

  Value status(const Value& object, const Outcome& outcome) const override {
    Value status = Value::map({{"conditions", standard_conditions(object, outcome)},
                               {"observedGeneration", object["metadata"]["generation"]}});
    const Value& before = object["status"];
    const Value resources = outcome.report ? counts_of(*outcome.report) : before["resources"];
    const Value outputs = outcome.report ? shown_outputs(*outcome.report) : before["outputs"];
    const Value spent = outcome.spent_approval.empty() ? before["lastApprovedPlan"] : outcome.spent_approval;
    if (resources.size() != 0) status.set("resources", resources);
    if (outputs.size() != 0) status.set("outputs", outputs);
    if (!outcome.failures.empty()) status.set("failures", failures_of(outcome));
    if (!outcome.plan.is_null()) status.set("plan", outcome.plan);
    if (!spent.is_null()) status.set("lastApprovedPlan", spent);
    return status;
  }
};

}  // namespace

std::shared_ptr<const Kind> stack_kind() { return std::make_shared<StackKind>(); }

}  // namespace graft::controller
