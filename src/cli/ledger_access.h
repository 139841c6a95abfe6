#pragma once

#include <memory>

#include "cli/arguments.h"
#include "core/clock.h"
#include "ledger/store.h"
#include "model/ledger.h"
#include "model/stack.h"

namespace graft::cli {

// The stack that --stack names, for the commands that read no input.
StackName named_stack(const Arguments& arguments);

Duration timeout_of(const Arguments& arguments);

std::unique_ptr<Ledger> read_ledger(const StackName& stack, const Arguments& arguments);
// Throws if the stack has no ledger.
std::unique_ptr<Ledger> read_existing_ledger(const StackName& stack, const Arguments& arguments);
// Waits up to --timeout for another writer to end, and holds the stack until the ledger is destroyed.
std::unique_ptr<Ledger> lock_ledger(const StackName& stack, const Arguments& arguments);
std::shared_ptr<ledger::Store> lock_store(const StackName& stack, const Arguments& arguments);

Error missing_ledger(const StackName& stack, const Arguments& arguments);

}  // namespace graft::cli
