#pragma once

#include <memory>

#include "ledger/store.h"

namespace graft::ledger {

// Copies a ledger with its history, and with what other stacks have left to it. The caller holds both locks. It is one
// commit, so a copy that is cut short can be made again. Throws if `from` has no ledger, or `to` has one.
void copy_ledger(const std::shared_ptr<Store>& from, const std::shared_ptr<Store>& to);

}  // namespace graft::ledger
