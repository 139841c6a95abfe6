#include "core/workers.h"

#include <algorithm>
#include <atomic>

namespace graft {

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::submit(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(task));
  if (queue_.size() > idle_ && threads_.size() < limit_ && !closing_) threads_.emplace_back([this] { serve(); });
  wake_.notify_one();
}

void Workers::raise_limit(std::size_t limit) {
  const std::lock_guard lock(mutex_);
  limit_ = std::max(limit_, limit);
}

void Workers::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    wake_.wait(lock, [this] { return closing_ || !queue_.empty(); });
    --idle_;
    if (queue_.empty()) return;
    {
      const std::function<void()> task = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      task();
    }
    lock.lock();
  }
}

void parallel_for(std::size_t count, std::size_t limit, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr first;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        const std::lock_guard lock(mutex);
        if (!first) first = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t started = 1; started < std::min(count, limit); ++started) others.emplace_back(drain);
    drain();
  }
  if (first) std::rethrow_exception(first);
}

void parallel_compute(std::size_t count, const std::function<void(std::size_t)>& task) {
  constexpr unsigned most_threads = 4;  // more would queue for the allocator
  static const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, most_threads);
  parallel_for(count, threads, task);
}

}  // namespace graft
