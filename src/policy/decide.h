#pragma once

#include <optional>
#include <string>

#include "model/backend.h"
#include "policy/gate.h"

namespace graft::policy {

struct Decision {
  Action action = Action::none;
  std::string reason;
  std::optional<Operation> operation;  // the write to make; a replacement begins with `remove`
  std::optional<Error> error;
  bool deferred = false;  // it hangs on a value that is known only after apply
};

// Whether the observed object is the one that the record speaks of, and not a namesake that someone made since.
bool is_recorded_object(const Record* record, const Observation& observed);

// Origin is the record's for as long as the object is the recorded one. Anything else is adopted.
Standing standing_of(const Subject& subject, const Observation& observed);

Decision decide_absent(const Standing& standing);

// How a present object differs from its declaration.
struct Differences {
  const Preview& preview;
  bool entries = false;
  bool unknowns = false;     // the declaration holds values that are known only after apply
  bool renewal_due = false;  // `replace: always` has yet to re-create it
};

Decision decide_present(const Subject& subject, const Observation& observed, const Differences& differences);

// For a record whose resource has left the stack. `kept_by` is another resource of this stack that names the object.
Decision decide_teardown(const Subject& subject, const Observation& observed, const std::string& kept_by);
// A module whose teardown deletes none of its parts is reported as released.
Decision by_module_parts(Decision teardown, const Preview& parts);

}  // namespace graft::policy
