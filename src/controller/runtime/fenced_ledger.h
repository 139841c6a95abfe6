#pragma once

#include <functional>
#include <memory>

#include "model/ledger.h"

namespace graft::controller {

// A ledger that commits only while `may_write` holds. The engine commits before each write, so this stops those too.
// A commit that was already on its way is stopped by the store's compare-and-swap.
std::unique_ptr<Ledger> fenced(std::unique_ptr<Ledger> ledger, std::function<bool()> may_write);

}  // namespace graft::controller
