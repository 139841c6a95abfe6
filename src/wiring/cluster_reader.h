#pragma once

#include "clients/kube/client.h"
#include "dialects/cluster_reader.h"
#include "wiring/toolkit.h"

namespace graft::wiring {

Value read_object(const kube::Client& client, const dialects::ObjectName& object);  // null if there is none

// Asks `read` once for each object. Threads may share the result.
dialects::ClusterReader remembering(dialects::ClusterReader read);

// Connects on first use. With no kubeconfig at all there is no cluster, and so no object.
dialects::ClusterReader cluster_reader(const KubeFlags& flags);

}  // namespace graft::wiring
