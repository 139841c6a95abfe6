#pragma once

// A backend's lock outlives a killed tofu, and its id is not known before it is taken. So graft journals who will take
// it and when, and later clears a lock only if it fits such an entry.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/terraform/module/memo.h"

namespace graft::terraform {

struct HeldLock {
  std::string id;
  std::string who;
  std::int64_t created_ms = 0;
};

std::optional<HeldLock> lock_named_in(std::string_view error);
bool was_journalled(const HeldLock& lock, const std::vector<LockAttempt>& attempts);

class BackendLock {
 public:
  // `journal` stores the attempts durably.
  BackendLock(std::vector<LockAttempt>& attempts, std::function<void()> journal,
              std::function<void(const std::string& id)> unlock)
      : attempts_(attempts), journal_(std::move(journal)), unlock_(std::move(unlock)) {}

  void run(const std::function<void()>& command);  // one that takes the lock and releases it
  // The command has got as far as its work, so any later lock is someone else's. Returns whether that is news.
  bool note_taken();

 private:
  std::optional<HeldLock> attempt(const std::function<void()>& command);

  std::vector<LockAttempt>& attempts_;
  std::function<void()> journal_;
  std::function<void(const std::string&)> unlock_;
};

}  // namespace graft::terraform
