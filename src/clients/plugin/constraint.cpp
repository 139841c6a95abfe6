#include "clients/plugin/constraint.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/text.h"

namespace graft::plugin {

std::optional<Constraint::Version> Constraint::parse_version(std::string_view text) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '+';
  };
  if (!std::ranges::all_of(text, is_allowed)) return std::nullopt;
  Version version;
  text = text.substr(0, text.find('+'));
  if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
    version.prerelease = text.substr(dash + 1);
    if (version.prerelease.empty()) return std::nullopt;
    text = text.substr(0, dash);
  }
  const std::vector<std::string> parts = split(text, '.');
  if (parts.empty() || parts.size() > version.numbers.size()) return std::nullopt;
  for (const std::string& part : parts) {
    const char* end = part.data() + part.size();
    const auto read = std::from_chars(part.data(), end, version.numbers.at(version.given++));
    if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  }
  return version;
}

std::optional<Constraint> Constraint::parse(std::string_view text) {
  constexpr std::array<std::string_view, 7> comparisons{"=", "!=", ">", ">=", "<", "<=", "~>"};
  Constraint constraint;
  for (const std::string& part : split(text, ',')) {
    const std::string_view term = trim(part);
    const std::string_view written = term.substr(0, term.find_first_not_of("=!<>~"));
    const std::string_view number = trim(term.substr(written.size()));
    const std::string comparison(written.empty() ? "=" : written);
    const std::optional<Version> version = parse_version(number);
    if (!version || std::ranges::count(comparisons, comparison) == 0) return std::nullopt;
    constraint.terms_.push_back({comparison, *version, comparison + " " + std::string(number)});
  }
  if (constraint.terms_.empty()) return std::nullopt;
  return constraint;
}

bool Constraint::holds(const Term& term, const Version& version) {
  const auto& bound = term.version.numbers;
  const auto& numbers = version.numbers;
  const bool is_same = numbers == bound && version.prerelease == term.version.prerelease;
  const bool is_later = !is_same && (numbers > bound || (numbers == bound && version.prerelease.empty()));
  if (term.comparison == "=") return is_same;
  if (term.comparison == "!=") return !is_same;
  if (term.comparison == ">") return is_later;
  if (term.comparison == ">=") return is_later || is_same;
  if (term.comparison == "<") return !is_later && !is_same;
  if (term.comparison == "<=") return !is_later;
  // With ~> the last number that was written may grow, though never the first.
  return (is_later || is_same) && numbers[0] == bound[0] && (term.version.given < 3 || numbers[1] == bound[1]);
}

bool Constraint::allows(std::string_view version) const {
  const std::optional<Version> parsed = parse_version(version);
  if (!parsed) return false;
  if (!parsed->prerelease.empty() && std::ranges::count(terms_, "=", &Term::comparison) == 0) return false;
  return std::ranges::all_of(terms_, [&](const Term& term) { return holds(term, *parsed); });
}

std::string Constraint::str() const {
  std::vector<std::string> texts;
  texts.reserve(terms_.size());
  for (const Term& term : terms_) texts.push_back(term.text);
  return join(texts, ", ");
}

}  // namespace graft::plugin
