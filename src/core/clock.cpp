#include "core/clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <random>
#include <thread>

namespace graft {

std::optional<Duration> parse_duration(std::string_view text) {
  struct Unit {
    std::string_view name;
    double milliseconds;
  };
  constexpr std::array<Unit, 4> units{{{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}}};
  constexpr double ten_years = 10 * 365 * 24 * 3600e3;
  if (text == "0") return Duration::zero();
  if (text.empty()) return std::nullopt;
  double total = 0;
  while (!text.empty()) {
    double count = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed);
    if (parsed.ec != std::errc() || !(count >= 0)) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(parsed.ptr - text.data()));
    const auto* unit =
        std::find_if(units.begin(), units.end(), [&](const Unit& each) { return text.starts_with(each.name); });
    if (unit == units.end()) return std::nullopt;
    text.remove_prefix(unit->name.size());
    total += count * unit->milliseconds;
  }
  return Duration(static_cast<Duration::rep>(std::min(total, ten_years)));
}

std::string format_duration(Duration duration) {
  const auto seconds = duration.count() / 1000;
  if (seconds < 10) return fmt::format("{:.1f}s", static_cast<double>(duration.count()) / 1000);
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h{:02}m", seconds / 3600, seconds / 60 % 60);
}

std::int64_t unix_seconds() {
  return std::chrono::duration_cast<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Time& system_time() {
  class SystemTime final : public Time {
    Clock::time_point now() const override { return Clock::now(); }
    std::int64_t unix_seconds() const override { return graft::unix_seconds(); }
    WallTime wall_time() const override { return std::chrono::system_clock::now(); }
    void sleep_for(Duration pause) override { std::this_thread::sleep_for(pause); }
  };
  static SystemTime time;
  return time;
}

Duration backoff(int attempt, Duration first, Duration most) {
  thread_local std::minstd_rand random{std::random_device{}()};
  const Duration::rep full = std::min(most.count(), first.count() << std::clamp(attempt, 0, 24));
  return Duration(std::uniform_int_distribution<Duration::rep>(full / 2, full)(random));
}

}  // namespace graft
