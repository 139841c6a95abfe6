#include "backends/kubernetes/strategy.h"

namespace graft::kubernetes {
namespace {

Field type_field(Field strategy) {
  strategy.emplace_back("f:type");
  return strategy;
}

}  // namespace

std::optional<StrategySwitch> StrategySwitch::among(const std::vector<Difference>& differences, const Address& address,
                                                    const Value& declared, const Value& live,
                                                    const FieldOwners& owners) {
  if (address.group != "apps") return std::nullopt;
  for (const Difference& difference : differences) {
    const bool is_type = difference.path == "spec.strategy.type" || difference.path == "spec.updateStrategy.type";
    if (!is_type || difference.live.str() != "RollingUpdate" || !difference.declared.is_string()) continue;
    const StrategySwitch found{{difference.field.begin(), difference.field.end() - 1}, difference.declared};
    const Field settings = found.settings();
    const bool is_wanted = find_field(declared, settings) != nullptr || owners.is_shared(settings);
    if (!is_wanted && find_field(live, settings) != nullptr) return found;
  }
  return std::nullopt;
}

Field StrategySwitch::settings() const {
  Field field = strategy;
  field.emplace_back("f:rollingUpdate");
  return field;
}

Value StrategySwitch::patch() const {
  Value patch;
  put_field(patch, strategy, Value::map({{"rollingUpdate", {}}, {"type", type}}), {});
  return patch;
}

void StrategySwitch::make_in(Value& object) const {
  put_field(object, type_field(strategy), type, {});
  erase_field(object, settings());
}

void StrategySwitch::undo_in(Value& declared) const { put_field(declared, type_field(strategy), "RollingUpdate", {}); }

}  // namespace graft::kubernetes
