#pragma once

// Fields that graft turned from one object to another, such as a subnet's route table.

#include <vector>

#include "backends/provider/backend_state.h"
#include "backends/provider/update_plan.h"

namespace graft::provider {

// Notes in the memo what each change replaces, unless an earlier write of graft's has.
void remember_turns(const UpdatePlan& plan, BackendState& memo);

// For a release: what undoes each turn that still leads to an object that the run deletes.
std::vector<Difference> turns_to_undo(const Change& change, const Object& object, const BackendState& memo);

}  // namespace graft::provider
