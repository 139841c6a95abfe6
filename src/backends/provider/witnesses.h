#pragma once

#include "backends/provider/reader.h"

namespace graft::provider {

// For each declared field that is not read back and has a witness, such as content and its hash: gives the object's
// state the declared value if the witness agrees, and none if it does not.
void heed_witnesses(const ResourceType& type, const Value& fields, Object& object);

}  // namespace graft::provider
