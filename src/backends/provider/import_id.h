#pragma once

#include <string>

#include "backends/provider/reader.h"

namespace graft::provider {

// An id that imports this object. One that was reached by its identity or its fields may report another as its own.
// If no spelling reads it back, it is the object's own.
std::string import_id_for(const Reader& reader, const Object& object);

}  // namespace graft::provider
