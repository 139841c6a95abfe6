#pragma once

#include "backends/provider/backend_state.h"
#include "backends/provider/observer.h"

namespace graft::provider {

// For `update`, and for `release`, which has no body.
Preview preview_update(const Change& change);
Written write_update(const Change& change, const Preview& preview);

// What the memo holds of a declaration whose values have all been sent.
BackendState memo_of_declaration(const ResourceType& type, const Change& change);

// Reads the object again after a write, and notes the differences that are left, so that they are not written again.
Written settle(const Change& change, FoundObject written, BackendState memo);

}  // namespace graft::provider
