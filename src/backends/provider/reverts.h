#pragma once

#include <vector>

#include "backends/provider/update_plan.h"
#include "model/backend.h"

namespace graft::provider {

// Adds the fields that a release sets back; they outrank the pointers that it would turn back.
void add_reverts(const Change& change, const ResourceType& type, std::vector<Difference>& differences);

// Those that need a new object, that would lower a version, or that the provider would not act on.
Names unrevertible(const Change& change, const ResourceType& type, const UpdatePlan* plan);

}  // namespace graft::provider
