#include "core/error.h"

#include <algorithm>
#include <tuple>

namespace graft {

std::string Error::str() const {
  std::string text = position.known() ? fmt::format("{}: {}", position.str(), message) : message;
  if (!hint.empty()) text += fmt::format(" ({})", hint);
  return text;
}

Failure::Failure(Error error) : Failure(std::vector<Error>{std::move(error)}) {}

Failure::Failure(std::vector<Error> errors) : errors_(std::move(errors)) {
  for (const Error& error : errors_) {
    if (!text_.empty()) text_ += '\n';
    text_ += error.str();
  }
}

void fail(ErrorKind kind, std::string message, std::string hint) {
  throw Failure(Error{kind, std::move(message), std::move(hint), {}});
}

void fail_at(Position position, std::string message, std::string hint) {
  throw Failure(Error{ErrorKind::input, std::move(message), std::move(hint), position});
}

void Diagnostics::error(Position position, std::string message, std::string hint) {
  errors_.push_back({ErrorKind::input, std::move(message), std::move(hint), position});
}

void Diagnostics::warn(Position position, std::string message, std::string hint) {
  warnings_.push_back({ErrorKind::input, std::move(message), std::move(hint), position});
}

void Diagnostics::add(const Failure& failure, Position fallback) {
  for (Error error : failure.errors()) {
    if (!error.position.known()) error.position = fallback;
    errors_.push_back(std::move(error));
  }
}

void Diagnostics::throw_if_any() const {
  if (errors_.empty()) return;
  std::vector<Error> sorted = errors_;
  std::stable_sort(sorted.begin(), sorted.end(), [](const Error& left, const Error& right) {
    return std::tie(left.position.file, left.position.line, left.position.column) <
           std::tie(right.position.file, right.position.line, right.position.column);
  });
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  throw Failure(std::move(sorted));
}

}  // namespace graft
