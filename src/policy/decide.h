#pragma once

#include <optional>
#include <string>

#include "model/backend.h"
#include "policy/gate.h"
#include "policy/origin.h"

namespace graft::policy {

struct Decision {
  Action action = Action::none;
  std::string reason;
  std::optional<Operation> operation;  // the write to make; a replacement begins with `remove`
  std::optional<Error> error;
  bool deferred = false;  // it hangs on a value that is known only after apply
};

Decision decide_absent(const Standing& standing, const Absent& absent);

// How a present object differs from its declaration.
struct Differences {
  const Preview& preview;
  bool entries = false;
  bool unknowns = false;     // the declaration holds values that are known only after apply
  bool renewal_due = false;  // `replace: always` has yet to re-create it
};

Decision decide_present(const Subject& subject, const Observation& observed, const Differences& differences);

// "stack NAME", if the object itself shows that another one holds it. That one may be of another store.
std::string stack_on_object(const Record* record, const Observation& observed);

// For a record whose resource has left the stack. `kept_by` is another resource or stack that names the object.
Decision decide_teardown(const Subject& subject, const Observation& observed, const std::string& kept_by);

Teardown teardown_in(const Decision& decision);
// One whose teardown deletes none of its parts is reported as released.
Decision decide_teardown_of_parts(const Lifecycle& lifecycle, const std::vector<FieldChange>& parts);

}  // namespace graft::policy
