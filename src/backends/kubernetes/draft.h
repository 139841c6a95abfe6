#pragma once

#include <string>
#include <vector>

#include "backends/kubernetes/compare.h"
#include "backends/kubernetes/field_owners.h"
#include "backends/kubernetes/live.h"
#include "backends/kubernetes/removals.h"

// What an update has to send, worked out with no request.
//
// An apply removes whatever its manager held and no longer sends. So a dropped field that should keep its value is sent
// once more, as it is, and the claim on it is given up afterwards. An apply cannot remove what another manager
// holds, or nobody does. Such an update is sent as one merge patch, so that the object is never half changed.
namespace graft::kubernetes {

// The declaration beside the live object, leaving entries and initial fields aside.
struct Contrast {
  Value enforced;
  std::vector<Difference> open;
  std::vector<Difference> settled;  // a write is known to leave these as they are
  std::vector<std::string> notes;   // on the empty values that are left for a controller to fill
};

Contrast contrast(const Subject& subject, const Address& address, const Type& type, const Observation& observed,
                  const BackendState& state);

struct Draft {
  Value applied;  // the body of the apply
  Value planned;  // the object afterwards, as far as graft can tell
  Value patch;    // what to send in place of the apply; null if that will do
};

// The edits, without those that would release an entry which another manager has come to want as well.
std::vector<EntryEdit> edits_to_make(const std::vector<EntryEdit>& edits, const FieldOwners& owners);

Draft draft_update(const Situation& situation, const Contrast& contrast, const Removals& removals);

}  // namespace graft::kubernetes
