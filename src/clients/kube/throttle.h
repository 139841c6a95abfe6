#pragma once

#include <condition_variable>
#include <cstddef>
#include <limits>
#include <mutex>

#include "core/clock.h"

namespace graft::kube {

// Keeps the requests under way to as many as a server has shown that it takes. There is no limit until it refuses one.
class Throttle {
 public:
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

  std::mutex mutex_;
  std::condition_variable freed_;
  std::size_t arrived_ = 0;  // with `left_`, it seats requests in the order in which they came
  std::size_t left_ = 0;
  std::size_t taken_ = 0;
  std::size_t limit_ = unlimited;
  Clock::time_point last_change_;
};

}  // namespace graft::kube
