#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "backends/terraform/module/locks.h"
#include "backends/terraform/module/module.h"

namespace graft::terraform {

// The writes that applying and tearing down share. After each, and whether or not it throws, the ledger has all that
// is known.
class Writer {
 public:
  Writer(Module& module, std::function<void(const Value&)> journal);

  void journal() const;
  // From here on tofu works on the module's backend, if it has one, which first gets the edits of the local copy.
  void use_backend();
  void clear_stale_lock();  // for when there is nothing to write that would meet it
  void apply_saved_plan(const Plan& plan);
  // Releases what is to be released. Gives the parts that tofu is to delete.
  std::set<std::string> let_go(const Change& change);
  void remove_strays(const std::vector<Departure>& departures);  // those to delete that are not in the state
  void remove_twins();

  std::vector<std::string> warnings;

 private:
  void on_event(const Value& event);
  void note_items(const PlannedChange& change);
  void note_turns(const PlannedChange& change);
  void take_outcome(const Plan& plan);
  void withdraw_unmade(const Plan& plan, const Failure& failure);
  void with_lock(const std::function<void()>& command);

  Module& module_;
  std::function<void(const Value&)> journal_;
  BackendLock lock_;
  std::set<std::string> started_;  // the addresses that tofu has begun to write
  std::set<std::string> made_;
};

}  // namespace graft::terraform
