#pragma once

#include <map>
#include <string>

#include "backends/kubernetes/address.h"
#include "who/who.h"

namespace graft::who {

// Finds the holders of a Kubernetes object from its metadata alone, so no Secret's data is read. A field manager counts
// as the stack or the state that writes through it, where that is among the sources.
class ClusterHolders {
 public:
  explicit ClusterHolders(const Sources& sources);

  HeldObject holders_of(const kubernetes::Address& address, const Value& metadata) const;

 private:
  std::multimap<std::string, const StackRecord*> records_;  // by uid
  std::multimap<std::string, Holder> in_states_;            // by uid, label or Helm release
};

}  // namespace graft::who
