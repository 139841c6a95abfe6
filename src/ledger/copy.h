#pragma once

#include "ledger/store.h"

namespace graft::ledger {

// Copies a ledger as it is stored. The caller holds both locks. The head comes last, so a copy that is cut short leaves
// no ledger, and can be made again. Throws if `from` has no ledger, or `to` has one.
void copy_ledger(Store& from, Store& to);

}  // namespace graft::ledger
