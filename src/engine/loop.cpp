#include "engine/loop.h"

namespace graft::engine {
namespace {

using Beat = std::chrono::duration<Clock::rep, std::deci>;

}  // namespace

void Loop::post(Task task) {
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(task));
  wake_.notify_one();
}

void Loop::post_after(Duration pause, Task task) {
  const std::lock_guard lock(mutex_);
  timers_.emplace(std::chrono::ceil<Beat>(Clock::now() + pause), std::move(task));
}

void Loop::run(const Hooks& hooks) {
  while (true) {
    const bool hurried = hooks.is_hurried();
    std::vector<Task> due;
    {
      const std::lock_guard lock(mutex_);
      due.swap(queue_);
      while (!timers_.empty() && (hurried || timers_.begin()->first <= Clock::now())) {
        due.push_back(std::move(timers_.extract(timers_.begin()).mapped()));
      }
    }
    for (const Task& task : due) task();
    if (!due.empty()) continue;
    if (hooks.is_done()) return;
    hooks.on_idle();
    std::unique_lock lock(mutex_);
    wake_.wait_until(lock, Clock::time_point(std::chrono::ceil<Beat>(Clock::now())),
                     [this] { return !queue_.empty(); });
  }
}

}  // namespace graft::engine
