#include "clients/kube/timestamp.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>

namespace graft::kube {

std::optional<Timestamp> parse_timestamp(const std::string& text) {
  std::tm parts{};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr) return std::nullopt;
  rest = ::strptime(rest + std::strspn(rest, ".0123456789"), "%z", &parts);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  const std::time_t offset = parts.tm_gmtoff;
  // The clock counts nanoseconds in 64 bits, and "never" is often written as the year 9999.
  const std::time_t latest = std::chrono::system_clock::to_time_t(Timestamp::max()) / 2;
  return std::chrono::system_clock::from_time_t(std::clamp<std::time_t>(::timegm(&parts) - offset, 0, latest));
}

std::string micro_timestamp(Timestamp time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm parts{};
  ::gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  const std::size_t size = std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", &parts);
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
  return fmt::format("{}.{:06}Z", std::string_view(text.data(), size), micros % 1'000'000);
}

}  // namespace graft::kube
