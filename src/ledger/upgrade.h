#pragma once

#include <vector>

#include "ledger/codec.h"

namespace graft::ledger {

// Adds what a record of format 1 is now: itself, with no origin that it had no proof of, and a module's parts.
void upgrade_from_format_1(const Record& old, std::vector<Update>& updates);

}  // namespace graft::ledger
