#pragma once

#include <string>

namespace graft::ledger {

// Names this run to one that waits for its lock. No two are the same.
std::string new_holder_name();

// The same for two processes only if they number processes alike. Empty if that cannot be told.
const std::string& this_machine();

// Whether that process is known to have ended, which only its own machine can tell.
bool is_dead_process(const std::string& machine, int pid);

}  // namespace graft::ledger
