#pragma once

#include "controller/outcome.h"
#include "controller/telemetry/events.h"
#include "controller/telemetry/metrics.h"

namespace graft::controller {

// An Event, a log line and a count for each write, adoption and letting go of a run. No value is shown, only paths.
void announce_writes(const Value& object, const Report& report, Events& events, Metrics& metrics);

// For an object whose status has changed.
void announce_outcome(const Value& object, const Outcome& outcome, Events& events);

}  // namespace graft::controller
