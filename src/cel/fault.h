#pragma once

#include <cstddef>
#include <string>

namespace graft::cel {

// CEL's error value, which `||`, `&&`, `all` and `exists` may absorb. Its text quotes no value that could be a secret.
// Faults that nothing absorbs, such as a passed limit, are thrown as Failure.
struct Fault {
  std::string message;
  std::string hint;
};

[[noreturn]] void fault(std::string message, std::string hint = {});

inline constexpr int deepest_nesting = 200;  // of an expression, and of a value that it builds

// What one evaluation may still spend. Work is paid for before it is done, so this bounds memory as well as time.
class Budget {
 public:
  void spend(std::size_t steps);
  void spend_on_bytes(std::size_t bytes) { spend(bytes / 16); }

 private:
  static constexpr std::size_t limit = 2'000'000;
  std::size_t left_ = limit;
};

}  // namespace graft::cel
