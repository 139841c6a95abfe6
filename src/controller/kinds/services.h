#pragma once

#include <memory>
#include <string>
#include <vector>

#include "controller/kinds/kind.h"

namespace graft::controller {

// What one word of --serve adds to `graft install` and to `graft controller`.
struct Service {
  std::vector<std::shared_ptr<const Kind>> kinds;  // each gets its CRD, and the RBAC rules for its objects
  Value::Items rules;                              // any others that the controller needs
};

// Stack's, and then the named ones', as one. Throws an input error for an unknown name.
Service services_named(const std::vector<std::string>& names, const std::shared_ptr<Schemas>& schemas);

}  // namespace graft::controller
