#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "core/mutex.h"

namespace graft {

// Runs tasks in the order given, at most `limit` at once. Threads start only as they are needed.
// A task must not throw. The destructor waits for every task.
class Workers {
 public:
  explicit Workers(std::size_t limit) : limit_(limit) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  void submit(std::function<void()> task);
  void raise_limit(std::size_t limit);  // from the next task on

 private:
  void serve();
  std::function<void()> next_task();  // empty once there will be no more

  std::size_t limit_ ABSL_GUARDED_BY(mutex_);
  Mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::thread> threads_ ABSL_GUARDED_BY(mutex_);
  std::size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
};

// Calls `task` with each index below `count`, at most `limit` at once, then rethrows the first exception.
void parallel_for(std::size_t count, std::size_t limit, const std::function<void(std::size_t)>& task);

// The same for work that never waits, on as many threads as pay off.
void parallel_compute(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace graft
