#pragma once

#include <string>

#include "clients/kube/client.h"
#include "core/error.h"
#include "core/value.h"

// What stands under `kubernetes` in a target.
namespace graft::kubernetes {

void check_target(const Value& target, Diagnostics& diagnostics);

// For a target that has no kubeconfigSecret. Its relative paths start from `folder`.
kube::Config target_config(const Value& target, const std::string& folder, kube::Selection defaults);
// The Secret is read through `home`, from `space` unless the target names another.
kube::Config secret_config(const Value& target, const kube::Client& home, const std::string& space, kube::Trust trust);

}  // namespace graft::kubernetes
