#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <thread>

#include "core/clock.h"
#include "core/mutex.h"
#include "core/workers.h"

namespace graft::controller {

struct QueueLimits {
  std::size_t busy = 8;  // at once, not counting those that have taken longer than `patience`
  Duration patience = std::chrono::seconds(2);
  std::size_t most = 256;  // at once in all; routine work gets half
};

// Runs a task for each key that is due. A key is queued once however often it is added, and never runs twice at once.
// A task that is slow gives its place to the next, since it is only waiting for someone else. It starts paused.
class WorkQueue {
 public:
  enum class Lane { urgent, routine };

  explicit WorkQueue(std::function<void(const std::string& key)> task, QueueLimits limits = {},
                     Time& time = system_time());
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;
  ~WorkQueue();

  // For a key that is queued already, the earlier time and the more urgent lane hold.
  void add(const std::string& key, Clock::time_point due, Lane lane);
  void set_paused(bool paused);
  bool wait_until_idle(Clock::time_point deadline);  // whether no task runs

  std::size_t backlog() const;  // the keys that are due and not running
  std::size_t running() const;

 private:
  struct Pending {
    Clock::time_point due;
    Lane lane = Lane::urgent;
  };
  using Line = std::set<std::pair<Clock::time_point, std::string>>;

  Line& line_of(Lane lane) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return lines_.at(static_cast<std::size_t>(lane)); }
  void dispatch();
  Clock::time_point start_next(Clock::time_point now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void run(const std::string& key);

  std::function<void(const std::string&)> task_;
  QueueLimits limits_;
  Time& time_;
  mutable Mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Pending> pending_ ABSL_GUARDED_BY(mutex_);
  std::array<Line, 2> lines_ ABSL_GUARDED_BY(mutex_);  // of the pending keys that are not running
  std::map<std::string, Clock::time_point> running_since_ ABSL_GUARDED_BY(mutex_);
  bool paused_ ABSL_GUARDED_BY(mutex_) = true;
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
  Workers workers_;
  std::thread dispatcher_;
};

}  // namespace graft::controller
