#include "controller/kinds/ack_kinds.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "controller/conditions.h"
#include "core/secrets.h"
#include "dialects/ack/annotations.h"
#include "dialects/ack/served.h"

namespace graft::controller {
namespace {

Value ack_conditions(const Value& object, const Outcome& outcome) {
  Value conditions = standard_conditions(object, outcome);
  conditions.push_back(condition(object, "ACK.ResourceSynced", outcome.is_ready(), outcome.reason, outcome.message));
  if (!outcome.failures.empty()) {
    const char* type = outcome.reason == "Invalid" ? "ACK.Terminal" : "ACK.Recoverable";
    conditions.push_back(condition(object, type, true, outcome.reason, outcome.message));
  }
  return conditions;
}

class AckKind final : public Kind {
 public:
  using Kind::Kind;

  // The policy may have come so shortly before the deletion that no reconcile has put it into the ledger.
  Controls controls(const Value& object) const override { return {.abandons = dialects::ack::is_retained(object)}; }

  Stack declare(const Value& object, Surroundings& surroundings) const override {
    try {
      return dialects::ack::object_stack(object, surroundings.context());
    } catch (const Failure& failure) {
      const auto is_transient = [](const Error& error) { return error.kind == ErrorKind::transient; };
      if (!std::all_of(failure.errors().begin(), failure.errors().end(), is_transient)) throw;
      throw Waiting("what it names: " + failure.error().message);
    }
  }

  // What is known of the cloud's object stays while a reconcile fails, since other objects read it.
  Value status(const Value& object, const Outcome& outcome) const override {
    const Value outputs = outcome.report ? masked(outcome.report->outputs) : Value();
    const bool is_fresh = outputs["status"].is_map() && !outputs["status"].contains_unknown();
    Value status = is_fresh ? outputs["status"] : object["status"];
    const Outcome awaiting{Outcome::State::reconciling, "Waiting", "waiting for " + outputs["awaits"].str()};
    const bool awaits_peer = outcome.is_ready() && outputs.contains("awaits");
    status.set("conditions", ack_conditions(object, awaits_peer ? awaiting : outcome));
    if (Value id = dialects::ack::inherited_id(object); !id.is_null())
      status.set(dialects::ack::inherited_key, std::move(id));
    status.set("observedGeneration", object["metadata"]["generation"]);
    return status;
  }
};

}  // namespace

Service ack_service() {
  Service service;
  for (Value& crd : dialects::ack::crds()) service.kinds.push_back(std::make_shared<AckKind>(std::move(crd)));
  return service;
}

}  // namespace graft::controller
