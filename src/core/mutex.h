#pragma once

// Locks that Clang's thread safety analysis checks, which the lint runs. Abseil's macros do nothing under GCC.

#include <absl/base/thread_annotations.h>

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace graft {

class ABSL_LOCKABLE Mutex {
 private:
  friend class Lock;
  std::mutex mutex_;
};

// Holds a mutex until the end of its scope. The analysis cannot see into a predicate, so callers wait in a loop.
class ABSL_SCOPED_LOCKABLE Lock {
 public:
  explicit Lock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : held_(mutex.mutex_) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() ABSL_UNLOCK_FUNCTION() {}  // NOLINT(modernize-use-equals-default): GCC takes no attribute there

  void wait(std::condition_variable& signal) { signal.wait(held_); }
  template <typename Rep, typename Period>
  void wait_for(std::condition_variable& signal, std::chrono::duration<Rep, Period> most) {
    signal.wait_for(held_, most);
  }

 private:
  std::unique_lock<std::mutex> held_;
};

}  // namespace graft
