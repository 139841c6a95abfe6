#pragma once

#include <vector>

#include "backends/kubernetes/task.h"

namespace graft::kubernetes {

// Every kind that the cluster serves, but for an aggregated API that is down and whose APIService this run deletes.
// That one's objects are then out of the cluster's reach, so no Namespace takes them along.
std::vector<kube::ApiResource> lasting_kinds(const Task& task);

}  // namespace graft::kubernetes
