#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "model/backend.h"

namespace graft::engine {

// One object can be declared in several ways: a rule as an entry of its group, or as a resource of two types. A claim
// names it whichever way that is, so that moving from one to another deletes nothing. Threads may share it.
class Claims {
 public:
  // `handed_over` are claims that a plan saw, and that this run may meet too late: a rule comes after its group.
  explicit Claims(std::set<std::string> handed_over) : handed_over_(std::move(handed_over)) {}

  // Notes what a declared resource claims.
  void add(const Subject& subject, const Observation& observed, const Place& place);
  // The id of a declared resource that claims the observed object; empty if there is none.
  std::string claimant_of(const Observation& observed, const Place& place) const;
  // Adds to `entries` the paths that the subject has dropped and that another resource claims.
  void add_taken_entries(const Subject& subject, const Observation& observed, const Place& place, Value& entries);

  // The dropped entries that other resources claim.
  std::set<std::string> handed_over() const;
  bool missed_any() const;  // one was claimed only after it had been let go

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::string> claimants_;
  std::set<std::string> handed_over_;
  std::set<std::string> let_go_;
  bool missed_any_ = false;
};

}  // namespace graft::engine
