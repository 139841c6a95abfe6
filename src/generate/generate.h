#pragma once

// Writes a Stack for objects that exist. It only reads.

#include <string>
#include <vector>

#include "backends/provider/providers.h"
#include "core/value.h"

namespace graft::generate {

struct Generated {
  Value spec;                         // a Stack's
  std::vector<std::string> warnings;  // what was left out, and why
  std::string removed_blocks;         // HCL; only from a state
};

// The live objects of these types that carry all of `tags`, a map.
Generated from_types(provider::Providers& providers, const std::vector<std::string>& types, const Value& tags);

// The objects that a Terraform state manages, as they are now. `what` names the state in errors.
Generated from_state(provider::Providers& providers, std::string text, const std::string& what);

}  // namespace graft::generate
