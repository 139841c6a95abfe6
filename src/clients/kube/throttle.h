#pragma once

#include <condition_variable>
#include <cstddef>
#include <limits>

#include "core/clock.h"
#include "core/mutex.h"

namespace graft::kube {

// Keeps the requests under way to as many as a server has shown that it takes. There is no limit until it refuses one.
class Throttle {
 public:
  explicit Throttle(Time& time) : time_(time) {}

  // One request's place. It is waited for, and given back at the end of its life.
  class Seat {
   public:
    explicit Seat(Throttle& throttle);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    void note_refusal() { refused_ = true; }

   private:
    Throttle& throttle_;
    bool refused_ = false;
  };

 private:
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

  Time& time_;
  Mutex mutex_;
  std::condition_variable freed_;
  std::size_t arrived_ ABSL_GUARDED_BY(mutex_) = 0;  // with `left_`, it seats requests in the order in which they came
  std::size_t left_ ABSL_GUARDED_BY(mutex_) = 0;
  std::size_t taken_ ABSL_GUARDED_BY(mutex_) = 0;
  std::size_t limit_ ABSL_GUARDED_BY(mutex_) = unlimited;
  Clock::time_point last_change_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::kube
