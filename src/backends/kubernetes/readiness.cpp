#include "backends/kubernetes/readiness.h"

#include <fmt/core.h>

#include <vector>

#include "core/text.h"

namespace graft::kubernetes {
namespace {

// A custom resource may put anything under status.
const Value::Items& items_if_list(const Value& value) {
  static const Value::Items none;
  return value.is_list() ? value.items() : none;
}

class Readiness {
 public:
  explicit Readiness(const Value& object)
      : metadata_(object["metadata"]), spec_(object["spec"]), status_(object["status"]) {}

  std::string of(const Address& address) const {
    if (!metadata_["deletionTimestamp"].is_null()) return deletion();
    const Value& seen = status_["observedGeneration"];
    if (seen.is_int() && metadata_["generation"].is_int() && seen != metadata_["generation"]) {
      return "its controller has not seen the latest change";
    }
    for (const char* type : {"Stalled", "Reconciling"}) {
      if (holds(type)) return describe(type);
    }
    if (address.is("apps", "Deployment")) return deployment();
    if (address.is("apps", "StatefulSet")) return stateful_set();
    if (address.is("apps", "DaemonSet")) return daemon_set();
    if (address.is("apps", "ReplicaSet")) return replica_set();
    if (address.is("batch", "Job")) return job();
    if (address.is("", "Pod")) return pod();
    if (address.is("", "PersistentVolumeClaim")) return status_["phase"].str() == "Bound" ? "" : "it is not bound";
    if (address.is("", "Service")) return service();
    if (address.is_crd()) return crd();
    return condition("Ready").is_null() || holds("Ready") ? "" : describe("Ready");
  }

 private:
  const Value& condition(std::string_view type) const {
    for (const Value& each : items_if_list(status_["conditions"])) {
      if (each["type"].str() == type) return each;
    }
    return missing_;
  }

  bool holds(std::string_view type) const { return condition(type)["status"].str() == "True"; }

  std::string describe(std::string_view type) const {
    const Value& found = condition(type);
    if (found.is_null()) return fmt::format("it has no condition {} yet", type);
    const std::string& cause = found[found["message"].str().empty() ? "reason" : "message"].str();
    return fmt::format("{} is {}{}{}", type, found["status"].str(), cause.empty() ? "" : ": ", cause);
  }

  std::int64_t count(std::string_view key) const { return status_[key].int_or(0); }
  std::int64_t replicas() const { return spec_["replicas"].int_or(1); }

  // The first count that is below `wanted`. Each is a field of status and a word for it.
  std::string shortfall(std::int64_t wanted, std::initializer_list<std::pair<const char*, const char*>> counts) const {
    for (const auto& [key, word] : counts) {
      if (count(key) < wanted) return fmt::format("{} of {} pods are {}", count(key), wanted, word);
    }
    return {};
  }

  std::string rollout(std::initializer_list<std::pair<const char*, const char*>> counts) const {
    std::string why = shortfall(replicas(), counts);
    if (why.empty() && count("replicas") > replicas())
      why = fmt::format("{} old pods have yet to go", count("replicas") - replicas());
    return why;
  }

  std::string deletion() const {
    std::vector<std::string> holders;
    for (const Value* list : {&metadata_["finalizers"], &spec_["finalizers"]}) {
      for (const Value& name : items_if_list(*list)) holders.push_back(name.str());
    }
    std::string why = "it is being deleted";
    if (!holders.empty())
      why += fmt::format(", and waits for the finalizer{} {}", holders.size() > 1 ? "s" : "", join(holders, ", "));
    for (const char* type :
         {"NamespaceContentRemaining", "NamespaceFinalizersRemaining", "NamespaceDeletionDiscoveryFailure"}) {
      if (holds(type)) why += "; " + condition(type)["message"].str();
    }
    return why;
  }

  std::string deployment() const {
    const std::string& progress = condition("Progressing")["reason"].str();
    if (progress == "ProgressDeadlineExceeded") return describe("Progressing");
    std::string why = rollout({{"replicas", "created"},
                               {"updatedReplicas", "updated"},
                               {"availableReplicas", "available"},
                               {"readyReplicas", "ready"}});
    if (!why.empty()) return why;
    const bool reports_progress = spec_["progressDeadlineSeconds"].int_or(INT32_MAX) != INT32_MAX;
    if (reports_progress && progress != "NewReplicaSetAvailable") return "its rollout has not ended";
    return holds("Available") ? "" : describe("Available");
  }

  std::string stateful_set() const {
    const Value& strategy = spec_["updateStrategy"];
    if (strategy["type"].str() == "OnDelete") return {};
    std::string why = rollout({{"replicas", "created"}, {"readyReplicas", "ready"}});
    if (!why.empty()) return why;
    if (const Value& partition = strategy["rollingUpdate"]["partition"]; partition.is_int()) {
      return shortfall(replicas() - partition.as_int(), {{"updatedReplicas", "updated"}});
    }
    if (status_["currentRevision"] != status_["updateRevision"]) return "its rollout has not ended";
    return shortfall(replicas(), {{"currentReplicas", "current"}});
  }

  std::string daemon_set() const {
    if (status_["observedGeneration"].is_null()) return "its controller has not seen it yet";
    return shortfall(count("desiredNumberScheduled"), {{"currentNumberScheduled", "scheduled"},
                                                       {"updatedNumberScheduled", "updated"},
                                                       {"numberAvailable", "available"},
                                                       {"numberReady", "ready"}});
  }

  std::string replica_set() const {
    if (holds("ReplicaFailure")) return describe("ReplicaFailure");
    return rollout(
        {{"fullyLabeledReplicas", "labelled"}, {"availableReplicas", "available"}, {"readyReplicas", "ready"}});
  }

  std::string job() const {
    if (holds("Failed")) return describe("Failed");
    return holds("Complete") || !status_["startTime"].is_null() ? "" : "it has not started";
  }

  std::string pod() const {
    const std::string& phase = status_["phase"].str();
    if (phase == "Succeeded" || (phase == "Running" && holds("Ready"))) return {};
    for (const Value& container : items_if_list(status_["containerStatuses"])) {
      const std::string& reason = container["state"]["waiting"]["reason"].str();
      if (!reason.empty()) return fmt::format("container {} is waiting: {}", container["name"].str(), reason);
    }
    return phase == "Running" ? describe("Ready") : "its phase is " + phase;
  }

  std::string service() const {
    return spec_["type"].str() == "LoadBalancer" && spec_["clusterIP"].str().empty() ? "it has no cluster IP" : "";
  }

  std::string crd() const {
    if (condition("NamesAccepted")["status"].str() == "False") return describe("NamesAccepted");
    return holds("Established") ? "" : describe("Established");
  }

  const Value& metadata_;
  const Value& spec_;
  const Value& status_;
  Value missing_;
};

}  // namespace

std::string why_unready(const Value& object, const Address& address) { return Readiness(object).of(address); }

}  // namespace graft::kubernetes
