#pragma once

#include "backends/provider/backend_state.h"
#include "backends/provider/observer.h"
#include "backends/provider/update_plan.h"
#include "model/backend.h"

namespace graft::provider {

// For a takeover: asks that each field which the last declaration had, and this one lacks, go back to the provider's
// default. `memo` goes on counting it as declared until that is written. One that cannot go back is noted and left.
void reset_dropped_fields(const Change& change, const FoundObject& found, UpdateRequest& request, BackendState& memo,
                          Names& notes);

}  // namespace graft::provider
