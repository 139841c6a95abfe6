#pragma once

#include <sys/types.h>

// The warden is a small process that outlives graft by a moment, to kill the process groups that graft left behind.
// The kernel's own notice of a parent's death reaches children, but not the programs that they started.
namespace graft::process::warden {

bool start();  // unless it runs already; for the one thread that forks
// Both are safe between fork and exec.
void watch(pid_t group);
void forget(pid_t group);

}  // namespace graft::process::warden
