#pragma once

#include <string>

#include "backends/kubernetes/removals.h"
#include "backends/kubernetes/task.h"

// Whether an earlier applier has left anything but the server's defaults.
namespace graft::kubernetes {

// Stands for these fields and their values, so that the server is asked about them once.
std::string digest_of_leftovers(const Removals& leftovers, const Value& live, bool takes_over);

// The leftovers that are worth a word: all but the tools' own marks.
Removals without_marks(Removals leftovers);

// Whether a takeover would remove any. It may take a dry run; `state` then keeps the answer.
bool any_is_stale(const Task& task, const Situation& situation, const Removals& leftovers, BackendState& state);

Error takeover_advice();

}  // namespace graft::kubernetes
