#pragma once

#include "backends/kubernetes/schema.h"
#include "core/error.h"
#include "core/value.h"

namespace graft::kubernetes {

// The manifest with each scalar as its field takes it, null fields left out, and the keys of list items filled in.
// Reports unknown fields, and values of the wrong kind.
Value typed(const Value& manifest, const Type& type, Diagnostics& diagnostics);

}  // namespace graft::kubernetes
