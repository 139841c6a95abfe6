#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "backends/terraform/module/workspace.h"
#include "core/clock.h"
#include "core/mutex.h"
#include "model/backend.h"

namespace graft::terraform {

// What one pass over a module leaves for the next, which is usually the apply that follows a plan. Threads may share
// it.
class WorkspaceCache {
 public:
  WorkspaceCache(process::Environment environment, const Time& time);

  const process::Environment& environment() const { return environment_; }
  const Time& time() const { return time_; }

  // An initialised copy, which is the last one if that fits the memo and is not in use.
  std::shared_ptr<Workspace> workspace(const Subject& subject, const ModuleMemo& memo);

  // What planning found saves the next pass its search. That pass still plans afresh, and checks all of it.
  void keep_planned(const Subject& subject, const ModuleMemo& memo);
  std::optional<ModuleMemo> take_planned(
      const Subject& subject);  // once, and only while its ledger and body are the same

 private:
  struct Entry {
    Clock::time_point used;
    std::shared_ptr<Workspace> workspace;
    std::string workspace_for;
    std::optional<ModuleMemo> planned;
    std::string planned_for;
  };

  Entry& entry_of(const Subject& subject) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  process::Environment environment_;
  const Time& time_;
  Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::terraform
