#pragma once

// When a list loses or gains an item, `count` gives the later objects other addresses. tofu would replace each.

#include <map>
#include <string>

#include "backends/terraform/module/module.h"

namespace graft::terraform {

using Moves = std::map<std::string, std::string>;  // the new address, by the old

// `wanted` has each object whose key is now declared at another address of its block. This adds those that have to
// make way: each goes to an address that is not declared, where it is deleted unless its key is found again.
Moves with_displaced(Moves wanted, const Module& module, const Plan& plan);

}  // namespace graft::terraform
