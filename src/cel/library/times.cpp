#include <absl/time/civil_time.h>
#include <absl/time/time.h>

#include <algorithm>
#include <cctype>

#include "cel/library/library.h"

namespace graft::cel {
namespace {

constexpr std::int64_t million = 1'000'000;

Wide fraction_of_second(Wide nanoseconds) { return (nanoseconds % billion + billion) % billion; }

std::int64_t seconds_of(Wide nanoseconds) {
  return static_cast<std::int64_t>((nanoseconds - fraction_of_second(nanoseconds)) / billion);
}

Wide nanoseconds_of(absl::Duration duration) {
  absl::Duration rest;
  const Wide seconds = absl::IDivDuration(duration, absl::Seconds(1), &rest);
  return seconds * billion + absl::ToInt64Nanoseconds(rest);
}

Datum parse_timestamp(Call call) {
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, call[0].text(), &time, nullptr)) {
    fault("the string is not a timestamp", "write it as 2024-01-31T12:00:00Z");
  }
  return Datum::whole(nanoseconds_of(time - absl::UnixEpoch()), Type::timestamp);
}

Datum parse_duration_text(Call call) {
  absl::Duration duration;
  if (!absl::ParseDuration(call[0].text(), &duration)) fault("the string is not a duration", "write it as 1h30m");
  return Datum::whole(nanoseconds_of(duration), Type::duration);
}

absl::TimeZone zone_named(std::string name) {
  if (name.size() == 5 && name[2] == ':') name.insert(0, "+");
  if (absl::Time midnight; name.size() == 6 && absl::ParseTime("%Ez", name, &midnight, nullptr)) {
    return absl::FixedTimeZone(static_cast<int>(-absl::ToUnixSeconds(midnight)));
  }
  // The name becomes a file's path, and the machine's own zone would make a plan depend on where it runs.
  const auto is_safe = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/_+-").find(static_cast<char>(letter)) != std::string::npos;
  };
  const bool is_name =
      !name.empty() && name[0] >= 'A' && name[0] <= 'Z' && std::all_of(name.begin(), name.end(), is_safe);
  absl::TimeZone zone;
  if (!is_name || !absl::LoadTimeZone(name, &zone)) fault("unknown time zone", "write it as Europe/Oslo or +01:00");
  return zone;
}

absl::CivilSecond civil_time(Call call) {
  const absl::TimeZone zone = call.size() > 1 ? zone_named(call[1].text()) : absl::UTCTimeZone();
  return absl::ToCivilSecond(absl::FromUnixSeconds(seconds_of(call[0].number())), zone);
}

Datum days_since_sunday(Call call) {
  return Datum::whole((static_cast<int>(absl::GetWeekday(civil_time(call))) + 1) % 7);
}

template <std::int64_t Unit>
Datum duration_in(Call call) {
  return Datum::whole(call[0].number() / Unit);
}

}  // namespace

std::string timestamp_text(Wide nanoseconds) {
  const absl::Time time = absl::FromUnixSeconds(seconds_of(nanoseconds)) +
                          absl::Nanoseconds(static_cast<std::int64_t>(fraction_of_second(nanoseconds)));
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
}

Library times() {
  return {
      {"timestamp(string)", parse_timestamp},
      {"timestamp(int)", [](Call call) { return Datum::whole(call[0].number() * billion, Type::timestamp); }},
      {"duration(string)", parse_duration_text},
      {"int(timestamp)", [](Call call) { return Datum::whole(seconds_of(call[0].number())); }},
      {"int(duration)", duration_in<1>},
      {"<timestamp>.getFullYear(string?)", [](Call call) { return Datum::whole(civil_time(call).year()); }},
      {"<timestamp>.getMonth(string?)", [](Call call) { return Datum::whole(civil_time(call).month() - 1); }},
      {"<timestamp>.getDate(string?)", [](Call call) { return Datum::whole(civil_time(call).day()); }},
      {"<timestamp>.getDayOfMonth(string?)", [](Call call) { return Datum::whole(civil_time(call).day() - 1); }},
      {"<timestamp>.getDayOfWeek(string?)", days_since_sunday},
      {"<timestamp>.getDayOfYear(string?)",
       [](Call call) { return Datum::whole(absl::GetYearDay(civil_time(call)) - 1); }},
      {"<timestamp>.getHours(string?)", [](Call call) { return Datum::whole(civil_time(call).hour()); }},
      {"<timestamp>.getMinutes(string?)", [](Call call) { return Datum::whole(civil_time(call).minute()); }},
      {"<timestamp>.getSeconds(string?)", [](Call call) { return Datum::whole(civil_time(call).second()); }},
      {"<timestamp>.getMilliseconds(string?)",
       [](Call call) { return Datum::whole(fraction_of_second(call[0].number()) / million); }},
      {"<duration>.getHours()", duration_in<3600 * billion>},
      {"<duration>.getMinutes()", duration_in<60 * billion>},
      {"<duration>.getSeconds()", duration_in<billion>},
      {"<duration>.getMilliseconds()", duration_in<million>},
  };
}

}  // namespace graft::cel
