#pragma once

#include <memory>
#include <string>

#include "clients/kube/client.h"
#include "model/backend.h"

namespace graft::kubernetes {

// The objects of one cluster, for one run. `space` is the namespace of those that name none.
std::shared_ptr<Backend> make_backend(kube::Client client, std::string space);

}  // namespace graft::kubernetes
