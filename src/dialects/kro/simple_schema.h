#pragma once

#include "core/error.h"
#include "core/value.h"

namespace graft::dialects::kro {

// The OpenAPI schema of an object whose fields are written in kro's schema language. `types` maps names to more types.
Value read_simple_schema(const Value& fields, const Value& types, Diagnostics& diagnostics);

}  // namespace graft::dialects::kro
