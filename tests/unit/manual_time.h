#pragma once

#include <atomic>

#include "core/clock.h"

namespace graft {

// Time that passes only when someone sleeps, and then at once.
class ManualTime final : public Time {
 public:
  Clock::time_point now() const override { return Clock::time_point(std::chrono::hours(1) + elapsed()); }
  std::int64_t unix_seconds() const override { return 1'700'000'000 + elapsed_ / 1000; }
  void sleep_for(Duration pause) override { elapsed_ += pause.count(); }
  Duration elapsed() const { return Duration(elapsed_); }

 private:
  std::atomic<Duration::rep> elapsed_ = 0;
};

}  // namespace graft
