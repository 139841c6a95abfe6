#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/backend.h"

namespace graft::ownership {

// An object that leaves the stack, with what would become of it by itself.
struct Leaver {
  std::shared_ptr<const Record> record;
  std::shared_ptr<const Links> links;
  Teardown teardown = Teardown::abandon;
};

// An abandoned object keeps working: what it refers to, and what configures it, stays with it unless its lifecycle sets
// `delete`. Gives, by slot, why each of those stays.
std::map<std::string, std::string> needed_by_abandoned(const std::vector<Leaver>& leavers);

}  // namespace graft::ownership
