#include "controller/conditions.h"

#include "clients/kube/timestamp.h"

namespace graft::controller {

Value condition(const Value& object, const std::string& type, bool holds, const std::string& reason,
                const std::string& message) {
  Value made = Value::map({{"lastTransitionTime", timestamp_now()},
                           {"message", message},
                           {"observedGeneration", object["metadata"]["generation"]},
                           {"reason", reason},
                           {"status", holds ? "True" : "False"},
                           {"type", type}});
  for (const Value& before : object["status"]["conditions"].items()) {
    if (before["type"] == made["type"] && before["status"] == made["status"] && before.contains("lastTransitionTime")) {
      made.set("lastTransitionTime", before["lastTransitionTime"]);
    }
  }
  return made;
}

Value standard_conditions(const Value& object, const Outcome& outcome) {
  const auto abnormal = [&](const std::string& type, bool holds) {
    return condition(object, type, holds, outcome.reason, holds ? outcome.message : "");
  };
  using State = Outcome::State;
  return Value::list(
      {condition(object, "Ready", outcome.is_ready(), outcome.reason, outcome.message),
       abnormal("Reconciling", outcome.state == State::reconciling || outcome.state == State::awaiting_approval),
       abnormal("Stalled", outcome.state == State::stalled)});
}

std::string timestamp_now() {
  const std::string exact = kube::micro_timestamp(system_time().wall_time());
  return exact.substr(0, exact.find('.')) + "Z";
}

}  // namespace graft::controller
