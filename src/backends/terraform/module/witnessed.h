#pragma once

#include <set>
#include <string>

#include "backends/terraform/module/module.h"

namespace graft::terraform {

// The attributes that differ only because an import cannot know them: a function's file, if the object's hash shows it
// to have that, and an ARN that is read back as its last part.
std::set<std::string> witnessed_attributes(Module& module, const PlannedChange& change);

}  // namespace graft::terraform
