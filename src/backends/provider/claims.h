#pragma once

#include "model/backend.h"

namespace graft::provider {

// Fills the observation's `claims` from the catalog, and its `entry_claims` in the same words.
void name_claims(const Subject& subject, Observation& observed);

}  // namespace graft::provider
