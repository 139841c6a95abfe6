#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>

#include "input/yaml.h"

namespace graft::input {
namespace {

constexpr std::array<std::string_view, 11> true_words = {"y",  "Y",  "yes",  "Yes",  "YES", "on",
                                                         "On", "ON", "true", "True", "TRUE"};
constexpr std::array<std::string_view, 11> false_words = {"n",   "N",   "no",    "No",    "NO",   "off",
                                                          "Off", "OFF", "false", "False", "FALSE"};
constexpr std::array<std::string_view, 5> null_words = {"", "~", "null", "Null", "NULL"};

template <typename Words>
bool is_among(std::string_view text, const Words& words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

bool starts_like_number(std::string_view text) {
  return !text.empty() && ((text[0] >= '0' && text[0] <= '9') || text[0] == '.');
}

// Removes the prefix that names a base, and returns the base.
int take_base(std::string_view& digits) {
  if (digits.size() < 2 || digits[0] != '0') return 10;
  const std::size_t prefix = std::string_view("xXbBoO").find(digits[1]);
  if (prefix == std::string_view::npos) return 8;
  digits.remove_prefix(2);
  return std::array{16, 2, 8}[prefix / 2];
}

std::optional<Value> plain_integer(std::string_view digits, bool negative) {
  const int base = take_base(digits);
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  const std::uint64_t largest = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
  if (error != std::errc() || end != digits.end() || magnitude > largest) return std::nullopt;
  return Value(negative ? 0 - magnitude : magnitude);
}

std::optional<Value> plain_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (!starts_like_number(text)) return std::nullopt;
  std::string digits(text);
  std::erase(digits, '_');
  if (auto integer = plain_integer(digits, negative)) return integer;
  double real = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), real);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return Value(negative ? -real : real);
}

std::optional<Value> plain_boolean(std::string_view text) {
  if (is_among(text, true_words)) return Value(true);
  if (is_among(text, false_words)) return Value(false);
  return std::nullopt;
}

}  // namespace

// .inf and .nan stay strings: JSON has no such numbers, so no target could take them.
Value parse_plain_scalar(std::string_view text) {
  constexpr std::size_t longest_word = 5;
  std::optional<Value> typed = plain_number(text);
  if (!typed && text.size() <= longest_word) {
    if (is_among(text, null_words)) return {};
    typed = plain_boolean(text);
  }
  if (!typed) return text;
  typed->set_spelling(std::string(text));
  return std::move(*typed);
}

}  // namespace graft::input
