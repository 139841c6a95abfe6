#pragma once

// An object whose create failed halfway, or was cut short.

#include <vector>

#include "backends/provider/backend_state.h"
#include "backends/provider/observer.h"

namespace graft::provider {

bool is_unfinished(const Subject& subject, const Observation& observed);

// Whether an update may not be enough to finish it.
bool wants_redo(const Subject& subject, const Observation& observed);

// Removes the entries that the cloud gives a new object, and that a whole create would have removed.
std::vector<EntryEdit> finishing_edits(const Change& change);

// Forgets that the values which cannot be read back were sent, if they can be sent again.
void forget_sent_values(const Change& change, BackendState& memo);

}  // namespace graft::provider
