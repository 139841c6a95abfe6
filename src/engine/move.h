#pragma once

#include <memory>
#include <vector>

#include "model/ledger.h"

namespace graft::engine {

struct StackLedger {
  StackName name;
  Ledger& ledger;
};

// Hands records, with their parts, to another stack, and touches no object. The heir's ledger is committed first, so
// after a kill both hold them, and the same call finishes the job. Throws before any write if one cannot move.
void move_records(const std::vector<std::shared_ptr<const Record>>& records, const StackLedger& from,
                  const StackLedger& to);

}  // namespace graft::engine
