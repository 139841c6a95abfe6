#pragma once

#include <set>
#include <string>

#include "backends/terraform/module/module.h"

namespace graft::terraform {

// The attributes that an import leaves empty, such as a function's file, if the object's hash shows it to have them.
std::set<std::string> witnessed_attributes(Module& module, const PlannedChange& change);

}  // namespace graft::terraform
