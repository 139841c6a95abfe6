#pragma once

#include <string>

#include "clients/kube/client.h"
#include "core/error.h"
#include "core/value.h"
#include "model/backend.h"

namespace graft::kubernetes {

void check_target(const Subject& subject, Diagnostics& diagnostics);
// Makes the target's relative paths start from the working directory, since teardown does not know the stack's folder.
void anchor_target(Subject& subject);

// Below, `target` is what stands under `kubernetes`.

// For a target that has no kubeconfigSecret. Its relative paths start from `folder`.
kube::Config target_config(const Value& target, const std::string& folder, kube::Selection defaults);
// The Secret is read through `home`, from `space` unless the target names another.
kube::Config secret_config(const Value& target, const kube::Client& home, const std::string& space, kube::Trust trust);

}  // namespace graft::kubernetes
