#pragma once

// What is worked out for one object before any write, in the same way for a resource and for a part.

#include <string>
#include <vector>

#include "model/backend.h"
#include "ownership/holdings.h"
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

// Adds what other stacks may have to know of a declared object. `owned` are its entries as they will be.
void note_declaration(const Seen& seen, const Traits& traits, const std::vector<OwnedEntry>& owned, Record& record);
bool is_key_alias(const std::string& alias);  // it is the declared key, which says nothing of the object it led to

// Throws if another resource or part declares one of these fields too: each would undo the other's work.
void refuse_overlap(const Subject& subject, bool is_part, const ownership::Holders& others, const std::string& label,
                    ErrorKind kind);

}  // namespace graft::engine
