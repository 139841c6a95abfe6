#pragma once

#include "backends/terraform/module/configuration.h"
#include "backends/terraform/module/plan.h"

namespace graft::terraform {

// A plan shows an argument as unknown if it awaits another part, and also if it came out null and the provider will
// choose its value. This sets each change's `null_arguments` to the latter: those that rest on nothing unknown.
void note_null_arguments(const Configuration& configuration, Plan& plan);

}  // namespace graft::terraform
