#pragma once

#include <memory>

#include "backends/provider/resource_type.h"
#include "model/backend.h"

namespace graft::provider {

// `name`, or for aws_eks_node_group, `node_group_name`; not its `cluster_name`.
bool is_own_name(const std::string& type, const std::string& field);

// What an object is called, and what it refers to, from its state and its schema alone. An id or an ARN names an object
// anywhere. A plain name does so only in a field that is called after the object's type.
std::shared_ptr<const Links> links_of(const ResourceType& type, const Value& state);

}  // namespace graft::provider
