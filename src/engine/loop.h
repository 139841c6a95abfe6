#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "core/clock.h"

namespace graft::engine {

// Runs tasks one at a time on the thread that calls run(). Any thread may post. What only its tasks touch needs no
// lock.
class Loop {
 public:
  using Task = std::function<void()>;

  void post(Task task);
  // Timers are rounded up to a common beat, so that resources that poll are read in one batch.
  void post_after(Duration pause, Task task);

  struct Hooks {
    std::function<bool()> is_done;
    std::function<bool()> is_hurried;  // while it holds, timers are due at once
    Task on_idle;                      // called whenever the queue runs empty, and at least each beat
  };
  void run(const Hooks& hooks);

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Task> queue_;
  std::multimap<Clock::time_point, Task> timers_;
};

}  // namespace graft::engine
