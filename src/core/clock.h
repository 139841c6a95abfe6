#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace graft {

using Clock = std::chrono::steady_clock;
using WallTime = std::chrono::system_clock::time_point;
using Duration = std::chrono::milliseconds;

std::optional<Duration> parse_duration(std::string_view text);  // "90s", "1h30m", "250ms"
std::string format_duration(Duration duration);                 // "0.4s", "12s", "1m30s"
std::int64_t unix_seconds();

// Where code that decides by time gets it from, so that a test can pass its own. Threads share it.
class Time {
 public:
  virtual ~Time() = default;
  virtual Clock::time_point now() const = 0;
  virtual std::int64_t unix_seconds() const = 0;
  // As exact as the source allows.
  virtual WallTime wall_time() const { return WallTime(std::chrono::seconds(unix_seconds())); }
  virtual void sleep_for(Duration pause) = 0;
};

Time& system_time();

// The pause before retry number `attempt`, from 0: it doubles from `first` up to `most`, less up to a half at random.
Duration backoff(int attempt, Duration first, Duration most);

}  // namespace graft
