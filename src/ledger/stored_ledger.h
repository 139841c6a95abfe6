#pragma once

#include <memory>

#include "ledger/store.h"
#include "model/ledger.h"

namespace graft::ledger {

// Reads the ledger in `store`; one that is not there is empty and new. To write, lock the store first.
// Throws if it is there and cannot be read whole.
std::unique_ptr<Ledger> open(std::shared_ptr<Store> store);

}  // namespace graft::ledger
