#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace graft {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::milliseconds;

std::optional<Duration> parse_duration(std::string_view text);  // "90s", "1h30m", "250ms"
std::string format_duration(Duration duration);                 // "0.4s", "12s", "1m30s"
std::int64_t unix_seconds();

// The pause before retry number `attempt`, from 0: it doubles from `first` up to `most`, less up to a half at random.
Duration backoff(int attempt, Duration first, Duration most);

}  // namespace graft
