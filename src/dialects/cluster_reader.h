#pragma once

#include <functional>
#include <string>

#include "core/value.h"

namespace graft::dialects {

struct ObjectName {
  std::string api_version;
  std::string kind;
  std::string plural;
  std::string space;  // empty for a kind that has none
  std::string name;

  auto operator<=>(const ObjectName&) const = default;
};

// Reads an object that a manifest names and the input does not hold. It gives null if there is none, and throws if it
// cannot tell. An Expander has no other way to the outside, and asks again each time it runs, so answers are kept.
using ClusterReader = std::function<Value(const ObjectName&)>;

}  // namespace graft::dialects
