#include "core/quotations.h"

#include <algorithm>
#include <optional>

#include "core/text.h"

namespace graft {

Quotations::Quotations(std::string_view message, const Value& declared) : message_(message) {
  add_declared(declared);
  add_quoted();
}

void Quotations::add_declared(const Value& declared) {
  if (declared.is_list()) {
    for (const Value& item : declared.items()) add_declared(item);
  } else if (declared.is_map()) {
    for (const Member& member : declared.members()) {
      add_echoes(member.key);
      add_declared(member.value);
    }
  } else {
    for (const std::string& line : split(declared.str(), '\n')) add_echoes(trim(line));
  }
}

void Quotations::add_echoes(std::string_view text) {
  if (text.size() < 2) return;  // it holds no word, and a lone quote mark would stand for all the others
  for (std::size_t at = message_.find(text); at != std::string_view::npos; at = message_.find(text, at + text.size())) {
    spans_.emplace_back(at, at + text.size());
  }
}

void Quotations::add_quoted() {
  std::optional<std::size_t> opening;
  for (std::size_t at = 0; at < message_.size(); ++at) {
    if (message_[at] == '\\') {
      ++at;
    } else if (message_[at] == '"' && !cover(message_.substr(at, 1))) {
      if (opening) spans_.emplace_back(*opening + 1, at);
      opening = opening ? std::nullopt : std::optional(at);
    }
  }
}

bool Quotations::cover(std::string_view part) const {
  const auto start = static_cast<std::size_t>(part.data() - message_.data());
  return std::any_of(spans_.begin(), spans_.end(),
                     [&](const auto& span) { return span.first <= start && start + part.size() <= span.second; });
}

bool Quotations::says_itself(std::string_view words) const {
  for (std::size_t at = message_.find(words); at != std::string_view::npos; at = message_.find(words, at + 1)) {
    if (!cover(message_.substr(at, words.size()))) return true;
  }
  return false;
}

}  // namespace graft
