#pragma once

#include <optional>
#include <string>

#include "core/value.h"
#include "model/lifecycle.h"

namespace graft::policy {

// All that decides what may be done to one object.
struct Standing {
  Lifecycle lifecycle;  // as declared
  Origin origin = Origin::adopted;
  bool holds_data = false;
  bool existed = false;  // the ledger has seen the object, or an earlier one in its place
  Value overrides;       // break glass: the lifecycle keys on the live object
};

enum class Act { create, adopt, update, replace, redo, release, remove };

// The one gate that every write and delete passes. Returns why the act is not allowed, or nothing if it is.
std::optional<std::string> refusal(Act act, const Standing& standing);

struct TeardownChoice {
  Teardown teardown = Teardown::abandon;
  std::string reason;
};

// What happens to the object when its resource leaves the stack.
TeardownChoice teardown_for(const Standing& standing);

// The declared lifecycle, less whatever the live object's keys forbid. They never allow more.
// A value that cannot be read forbids the most that its key can: whoever wrote it meant to protect something.
Lifecycle narrowed(const Standing& standing);

}  // namespace graft::policy
