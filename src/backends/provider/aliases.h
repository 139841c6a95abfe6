#pragma once

#include "backends/provider/reader.h"
#include "model/backend.h"

namespace graft::provider {

// Fills the observation's `aliases` from the catalog, and its `entry_aliases` in the same words.
void name_aliases(const Reader& reader, const Object& object, const Value& declared_entries, Observation& observed);

}  // namespace graft::provider
