#pragma once

#include "model/backend.h"
#include "model/ledger.h"
#include "model/stack.h"

namespace graft::controller {

// A spec may be deleted before it has run. Where its lifecycle keeps more than a record's, the record takes that up.
// The spec may have any fault.
void honour_last_rules(const Stack& last, const Drivers& drivers, Ledger& ledger);

}  // namespace graft::controller
