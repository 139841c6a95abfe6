#pragma once

// What is worked out for one object before any write, in the same way for a resource and for a part.

#include <string>
#include <vector>

#include "model/backend.h"
#include "policy/decide.h"
#include "policy/entries.h"

namespace graft::engine {

// Where a resource stands in its stack's graph; the ledger keeps it for teardown.
struct Lineage {
  std::vector<std::string> parents;
  std::string row;
  std::vector<std::string> depends_on;
};

// One object, as it is declared and as it was found.
struct Seen {
  const Subject& subject;
  const Observation& observed;
  const Place& place;
  bool is_part = false;
};

// The record as it stands if nothing is written. Only the same object keeps its origin, entries and memo.
Record next_record(const Seen& seen, const Lineage& lineage);

}  // namespace graft::engine
