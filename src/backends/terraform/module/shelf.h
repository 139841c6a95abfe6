#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "backends/terraform/module/workspace.h"
#include "core/clock.h"
#include "model/backend.h"

namespace graft::terraform {

// What one pass over a module leaves for the next, which is usually the apply that follows a plan. Threads may share
// it.
class Shelf {
 public:
  explicit Shelf(process::Environment environment);

  const process::Environment& environment() const { return environment_; }

  // An initialised copy, which is the last one if that fits the memo and is not in use.
  std::shared_ptr<Workspace> workspace(const Subject& subject, const Memo& memo);

  // What planning found saves the next pass its search. That pass still plans afresh, and checks all of it.
  void keep_planned(const Subject& subject, const Memo& memo);
  std::optional<Memo> take_planned(const Subject& subject);  // once, and only while its ledger and body are the same

 private:
  struct Entry {
    Clock::time_point used;
    std::shared_ptr<Workspace> workspace;
    std::string workspace_for;
    std::optional<Memo> planned;
    std::string planned_for;
  };

  Entry& entry_of(const Subject& subject);

  process::Environment environment_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace graft::terraform
