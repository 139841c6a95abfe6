#pragma once

#include <memory>
#include <optional>
#include <string>

#include "clients/kube/client.h"
#include "ledger/store.h"
#include "model/stack.h"

namespace graft::ledger {

inline constexpr const char* default_ledger_namespace = "graft-system";

// Keeps a stack's ledger in Secrets in the namespace `space`, which the first write makes if it is missing.
// Opening a small ledger is one request, and so is each commit to it. A writer that does not lock is still fenced.
std::shared_ptr<Store> cluster_store(kube::Client client, std::string space, const StackName& stack);

// Who holds that store's lock, if anyone does. It is one request.
std::optional<std::string> cluster_lock_holder(const kube::Client& client, const std::string& space,
                                               const StackName& stack);

}  // namespace graft::ledger
