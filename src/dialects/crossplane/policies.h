#pragma once

#include "core/value.h"

namespace graft::dialects::crossplane {

bool is_paused(const Value& manifest);

// The `lifecycle` map that a manifest's policies give, together with graft's `own` keys. Those may forbid more than the
// policies do, and never allow what they forbid. Throws input errors.
Value lifecycle_of_managed(const Value& manifest, const Value& own);

}  // namespace graft::dialects::crossplane
