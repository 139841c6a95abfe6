#pragma once

#include <string>
#include <vector>

#include "backends/kubernetes/compare.h"
#include "backends/kubernetes/field_owners.h"
#include "backends/kubernetes/live.h"

// What an update has to send, worked out with no request.
//
// An apply removes whatever its manager held and no longer sends. So a dropped field that should keep its value is sent
// once more, as it is, and the claim on it is given up afterwards.
namespace graft::kubernetes {

// The declaration beside the live object, leaving entries and initial fields aside.
struct Contrast {
  Value enforced;
  std::vector<Difference> open;
  std::vector<Difference> settled;  // a write is known to leave these as they are
};

Contrast contrast(const Subject& subject, const Address& address, const Type& type, const Value& live,
                  const BackendState& state);

struct Draft {
  Value applied;                      // the body of the apply
  Value planned;                      // the object afterwards, as far as graft can tell
  std::vector<FieldChange> removals;  // of the fields that graft added and the declaration has dropped
};

// The edits, without those that would release an entry which another manager has come to want as well.
std::vector<EntryEdit> edits_to_make(const std::vector<EntryEdit>& edits, const FieldOwners& owners);

Draft draft_update(const Subject& subject, const Contrast& contrast, const Value& live, const FieldOwners& owners,
                   const BackendState& state, const std::vector<EntryEdit>& edits);

}  // namespace graft::kubernetes
