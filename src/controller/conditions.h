#pragma once

#include <string>

#include "controller/outcome.h"

namespace graft::controller {

// One item of `status.conditions`. It keeps the time of the object's last one of that type, unless its truth changes.
Value condition(const Value& object, const std::string& type, bool holds, const std::string& reason,
                const std::string& message);

// The list of Ready, Reconciling and Stalled, as kstatus reads them.
Value standard_conditions(const Value& object, const Outcome& outcome);

std::string timestamp_now();  // to the second

}  // namespace graft::controller
