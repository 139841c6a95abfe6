#pragma once

#include <vector>

#include "clients/kube/discovery.h"

// `kubectl delete` of what `install` printed takes the controller's account and roles within a moment of its CRDs, and
// only the controller frees their objects of its finalizer. So it keeps an account for that, which is not in that file.
namespace graft::controller {

bool runs_as_installed_account(const kube::Client& client);
bool may_patch(const kube::Client& client, const kube::ApiResource& kind);  // it can pass on only what it may do

// Lets the spare account read and patch these kinds, and gives a client with a token of it that lasts two hours.
// All that it makes goes with graft's Namespace.
kube::Client spare_account(const kube::Client& client, const std::vector<kube::ApiResource>& kinds);

}  // namespace graft::controller
