#pragma once

#include <memory>
#include <string>

#include "backends/kubernetes/schema.h"
#include "clients/kube/client.h"

namespace graft::kubernetes {

// The schema that the server publishes; null if it has none. It is kept in memory and on disk under the server's own
// hash of it, so a stale one is never used.
std::shared_ptr<const Schema> published_schema(const kube::Client& client, const std::string& api_version, bool fresh);

}  // namespace graft::kubernetes
