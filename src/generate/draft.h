#pragma once

#include <string>
#include <vector>

#include "core/value.h"

namespace graft::generate {

// One resource on its way into the Stack. Its values are plain, with no expression, until it is linked.
struct Draft {
  std::string type;
  std::string name;  // what its id is made of, after its type: "prod"
  Value state;       // the live object, as expressions would read it
  Value fields;
  Value find;                    // null if its fields find it
  std::vector<std::string> key;  // the top-level fields that find it
  std::string target;
  std::string id;
};
using Drafts = std::vector<Draft>;

}  // namespace graft::generate
