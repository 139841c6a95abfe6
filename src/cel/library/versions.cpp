#include <re2/re2.h>

#include <array>
#include <tuple>

#include "cel/library/library.h"
#include "core/text.h"

namespace graft::cel {
namespace {

struct Version {
  std::array<std::int64_t, 3> numbers{};
  std::string prerelease;
};

Version parse_version(const std::string& text) {
  static const RE2 grammar(R"((0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*))"
                           R"((?:-([0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*))?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?)");
  Version version;
  auto& [first, second, third] = version.numbers;
  if (!RE2::FullMatch(text, grammar, &first, &second, &third, &version.prerelease)) {
    fault("the string is not a semantic version", "semver(text, true) also reads forms such as v1.30");
  }
  return version;
}

// Drops a "v" and leading zeros, and fills in missing numbers.
std::string normalised_version(const std::string& text) {
  static const RE2 loose(R"(v?0*(\d+)(?:\.0*(\d+))?(?:\.0*(\d+))?([-+].*)?)");
  std::array<std::string, 4> parts;
  auto& [first, second, third, rest] = parts;
  if (!RE2::FullMatch(text, loose, &first, &second, &third, &rest)) return text;
  return fmt::format("{}.{}.{}{}", first, second.empty() ? "0" : second, third.empty() ? "0" : third, rest);
}

// The build's name is dropped, since it takes no part in equality or order.
Datum make_version(Call call) {
  const std::string text = call.size() > 1 && call[1].truth() ? normalised_version(call[0].text()) : call[0].text();
  parse_version(text);
  return Datum(text.substr(0, text.find('+')), Type::semver);
}

// A release follows its prereleases. Among their parts, numbers come before words, and shorter numbers first.
auto precedence_key(const Datum& datum) {
  const Version version = parse_version(datum.text());
  std::vector<std::tuple<bool, std::size_t, std::string>> parts;
  for (const std::string& part : split(version.prerelease, '.')) {
    const bool is_word = part.find_first_not_of("0123456789") != std::string::npos;
    parts.emplace_back(is_word, is_word ? 0 : part.size(), part);
  }
  return std::tuple(version.numbers, parts.empty(), parts);
}

int compare_versions(Call call) {
  const auto left = precedence_key(call[0]);
  const auto right = precedence_key(call[1]);
  return (left > right ? 1 : 0) - (left < right ? 1 : 0);
}

template <std::size_t Index>
Datum version_number(Call call) {
  return Datum::whole(parse_version(call[0].text()).numbers[Index]);
}

}  // namespace

Library versions() {
  return {
      {"semver(string, bool?)", make_version},
      {"isSemver(string, bool?)", succeeds<make_version>},
      {"<semver>.major()", version_number<0>},
      {"<semver>.minor()", version_number<1>},
      {"<semver>.patch()", version_number<2>},
      {"<semver>.isLessThan(semver)", [](Call call) { return Datum(compare_versions(call) < 0); }},
      {"<semver>.isGreaterThan(semver)", [](Call call) { return Datum(compare_versions(call) > 0); }},
      {"<semver>.compareTo(semver)", [](Call call) { return Datum::whole(compare_versions(call)); }},
  };
}

}  // namespace graft::cel
