#pragma once

#include <atomic>

namespace graft::cli {

// From now on, SIGINT, SIGTERM and SIGHUP set interruption(). A second Ctrl-C ends graft at once, which the ledger's
// intents make safe.
void catch_interruptions();

const std::atomic<bool>& interruption();

}  // namespace graft::cli
