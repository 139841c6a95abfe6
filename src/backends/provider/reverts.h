#pragma once

#include <vector>

#include "backends/provider/update_plan.h"
#include "model/backend.h"

namespace graft::provider {

// Adds the fields that a release sets back; they outrank the pointers that it would turn back.
void add_reverts(const Change& change, const ResourceType& type, std::vector<Difference>& differences);

// Those that need a new object, that would lower a version, or that the provider would not act on.
Names unrevertible(const Change& change, const ResourceType& type, const UpdatePlan* plan);

// Takes the reverts that cannot be made out of `change`, and names them in `left`.
Preview preview_possible_reverts(Change& change, Names& left);

// No later run will look at these fields, so one that another call of the same update has undone is written once more.
Written write_update_and_reverts(const Change& change, const Preview& preview);

}  // namespace graft::provider
