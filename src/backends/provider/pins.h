#pragma once

#include <map>
#include <string>
#include <vector>

#include "clients/plugin/installed.h"
#include "core/error.h"
#include "core/value.h"

namespace graft::provider {

// By name, the first of `installed` that meets each pin of `spec.providers`. Reports the pins that none meets.
std::map<std::string, plugin::Installed> choose_pinned(const Value& pins,
                                                       const std::vector<plugin::Installed>& installed,
                                                       Diagnostics& diagnostics);

}  // namespace graft::provider
