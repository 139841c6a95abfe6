#pragma once

// A release that also sets fields back, or that leaves the resource in its stack. See Change::reverts.

#include "backends/kubernetes/task.h"

namespace graft::kubernetes {

Preview preview_reverting_release(const Task& task);
Written write_reverting_release(const Task& task);

}  // namespace graft::kubernetes
