#pragma once

#include <string>

#include "backends/kubernetes/address.h"
#include "model/backend.h"

// The order that Kubernetes objects need without saying so.
namespace graft::kubernetes {

// The address has a namespace if the kind may have one and it can be told. `cluster` is a target's `kubernetes`, and
// `secret_space` is where its kubeconfigSecret is if that names no namespace.
Outline outline_of(const Value& manifest, const Address& address, const Value& cluster,
                   const std::string& secret_space);

Ranking teardown_ranking(const Address& address, const Place& place);

}  // namespace graft::kubernetes
