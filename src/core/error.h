#pragma once

#include <fmt/core.h>

#include <exception>
#include <string>
#include <vector>

#include "core/position.h"

namespace graft {

// What a caller should do about an error.
enum class ErrorKind {
  input,      // the declaration is wrong
  transient,  // look again and retry: throttling, a lost reply, an object that changed meanwhile
  denied,     // a quick retry will be refused too
  exists,     // a create was refused because the object is there
  terminal,   // a person has to decide
};

// What an error stops.
enum class ErrorScope {
  resource,  // that resource, and what depends on it
  run,       // every write, if a plan finds it
};

struct Error {
  ErrorKind kind = ErrorKind::terminal;
  std::string message;
  std::string hint;
  Position position;
  ErrorScope scope = kind == ErrorKind::input ? ErrorScope::run : ErrorScope::resource;

  std::string str() const;  // "FILE:LINE:COLUMN: message (hint)", on one line
  bool operator==(const Error&) const = default;
};

// The one exception that graft throws. It holds at least one error.
class Failure : public std::exception {
 public:
  explicit Failure(Error error);
  explicit Failure(std::vector<Error> errors);

  const char* what() const noexcept override { return text_.c_str(); }
  const Error& error() const { return errors_.front(); }
  const std::vector<Error>& errors() const { return errors_; }

 private:
  std::vector<Error> errors_;
  std::string text_;
};

[[noreturn]] void fail(ErrorKind kind, std::string message, std::string hint = {});
[[noreturn]] void fail_at(Position position, std::string message, std::string hint = {});  // ErrorKind::input

// Collects faults in the input, so that all of them are reported at once.
class Diagnostics {
 public:
  void error(Position position, std::string message, std::string hint = {});
  void warn(Position position, std::string message, std::string hint = {});
  void add(const Failure& failure, Position fallback = {});

  // Runs `step`, and keeps what it throws. Returns whether it ended well.
  template <typename Step>
  bool attempt(Position fallback, Step&& step) {
    try {
      step();
      return true;
    } catch (const Failure& failure) {
      add(failure, fallback);
      return false;
    }
  }

  const std::vector<Error>& errors() const { return errors_; }
  const std::vector<Error>& warnings() const { return warnings_; }
  void throw_if_any() const;  // the errors in the order of the input, each once

 private:
  std::vector<Error> errors_;
  std::vector<Error> warnings_;
};

}  // namespace graft
