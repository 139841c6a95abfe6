#pragma once

#include <string>

#include "clients/plugin/field.h"
#include "core/error.h"

namespace graft::provider {

enum class Secrets { only_in_sensitive_fields, anywhere };

// Gives what a person wrote the types of a schema: scalars are converted, a block may be a map or a list of one, nulls
// are dropped, and sensitive fields are marked. Reports what does not fit, and leaves it out. `owner` names the whole.
Value with_types(const Value& written, const plugin::Field& root, const std::string& owner, Secrets secrets,
                 Diagnostics& diagnostics);

}  // namespace graft::provider
