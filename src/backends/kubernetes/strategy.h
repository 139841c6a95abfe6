#pragma once

#include <optional>
#include <vector>

#include "backends/kubernetes/address.h"
#include "backends/kubernetes/compare.h"
#include "backends/kubernetes/field_owners.h"

namespace graft::kubernetes {

// A workload that leaves the strategy RollingUpdate must lose the server's defaults for it in the same request.
// An apply cannot remove a field that nobody holds, so this one change is made by a patch.
struct StrategySwitch {
  Field strategy;
  Value type;

  static std::optional<StrategySwitch> among(const std::vector<Difference>& differences, const Address& address,
                                             const Value& declared, const Value& live, const FieldOwners& owners);
  Field settings() const;
  Value patch() const;
  void make_in(Value& object) const;
  void undo_in(Value& declared) const;
};

}  // namespace graft::kubernetes
