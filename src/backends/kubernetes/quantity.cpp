#include "backends/kubernetes/quantity.h"

#include <charconv>
#include <cmath>
#include <optional>

#include "core/text.h"

namespace graft::kubernetes {
namespace {

std::optional<long double> scale_of(std::string_view suffix) {
  constexpr std::string_view decimal = "num kMGTPE";  // each a thousand times the one before
  constexpr std::string_view binary = "KMGTPE";
  if (suffix.empty()) return 1;
  if (const std::size_t at = decimal.find(suffix[0]); suffix.size() == 1 && suffix != " " && at != std::string::npos) {
    return std::pow(1000.0L, static_cast<int>(at) - 3);
  }
  if (const std::size_t at = binary.find(suffix[0]); suffix.substr(1) == "i" && at != std::string::npos) {
    return std::pow(1024.0L, at + 1);
  }
  if (suffix[0] != 'e' && suffix[0] != 'E') return std::nullopt;
  suffix.remove_prefix(suffix.substr(1).starts_with('+') ? 2 : 1);
  int exponent = 0;
  const auto [end, error] = std::from_chars(suffix.begin(), suffix.end(), exponent);
  return error == std::errc() && end == suffix.end() ? std::optional(std::pow(10.0L, exponent)) : std::nullopt;
}

std::optional<long double> amount_of(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view digits = text.substr(0, text.find_first_not_of("-.0123456789"));
  long double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  const std::optional<long double> scale = scale_of(text.substr(digits.size()));
  if (error != std::errc() || end != digits.end() || !scale) return std::nullopt;
  return number * *scale;
}

}  // namespace

bool is_quantity(std::string_view text) { return amount_of(text).has_value(); }

bool same_quantity(std::string_view left, std::string_view right) {
  if (left == right) return true;
  const std::optional<long double> first = amount_of(left);
  const std::optional<long double> second = amount_of(right);
  return first && second && std::abs(*first - *second) <= std::abs(*first) * 1e-17L;
}

}  // namespace graft::kubernetes
