#pragma once

#include <atomic>

#include "controller/settings.h"

namespace graft::controller {

// Reconciles until `stop` is set, and then lets the writes in flight end. If they take too long it ends the process,
// which the ledger's intents make safe. Throws if it cannot start.
void run(const Settings& settings, const std::atomic<bool>& stop);

}  // namespace graft::controller
