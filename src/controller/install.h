#pragma once

#include <string>
#include <vector>

#include "controller/settings.h"
#include "core/value.h"

namespace graft::controller {

// What `graft install` prints, in an order in which it can be applied. The Deployment runs with these settings.
std::vector<Value> installation(const Settings& settings, const std::string& image);

}  // namespace graft::controller
