#pragma once

// tofu's plan in the engine's terms.

#include <vector>

#include "backends/terraform/module/module.h"
#include "backends/terraform/module/planner.h"

namespace graft::terraform {

std::vector<Part> parts_of(Module& module, const Planner& planner, const Plan& plan);

// Throws what the plan would do that no part can tell of. Gives its deletes of objects that a replacement left behind.
std::vector<FieldChange> check_plan(Module& module, const Planner& planner, const Plan& plan);

}  // namespace graft::terraform
