#pragma once

#include <map>
#include <mutex>
#include <string>

#include "model/backend.h"

namespace graft::provider {

// One object can be declared in several ways: a rule as an entry of its group, or as a resource of two types. A claim
// names it whichever way that is, so that moving from one to another deletes nothing. Threads may share it.
class Claims {
 public:
  // Notes what a declared resource claims. For one that has left the stack, sets `kept_by`.
  void settle(const Subject& subject, Observation& observed);

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> claimants_;
};

}  // namespace graft::provider
