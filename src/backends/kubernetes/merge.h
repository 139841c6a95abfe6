#pragma once

#include <optional>

#include "backends/kubernetes/fields.h"
#include "core/error.h"
#include "core/value.h"

// The merge that the server makes of an apply, for the writes that an apply cannot express.
namespace graft::kubernetes {

// Unlike a create, server-side apply refuses a list item whose key is repeated or missing. This names the first such.
std::optional<Error> obstacle_to_apply(const Value& value, const Type& type, const Trail& trail = {});

// `declared` laid over `live`. An undeclared item keeps its place, and items that share a key are replaced together.
Value merged(const Value& live, const Value& declared, const Type& type);

// The JSON merge patch from one value to another.
Value merge_patch_between(const Value& before, const Value& after);

}  // namespace graft::kubernetes
