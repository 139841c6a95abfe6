#pragma once

// What --debug prints on standard error. While it is off, each of these does nothing.

#include <cstdint>
#include <string>
#include <string_view>

#include "core/clock.h"
#include "core/value.h"

namespace graft::debug {

// Before any thread starts. Variables of the environment that are named like secrets are hidden from then on.
void enable();
bool is_on();

void hide(const Value& value);  // its sensitive parts, from then on
void log(std::string_view source, std::string_view text);
// For free text that may hold a secret which no reply has told yet. It waits for the calls under way to end.
void log_after_calls(std::string_view source, std::string_view text);

// Logs a call when it begins, and with its time when it ends. The secrets of its reply are to be hidden by then.
class Call {
 public:
  Call(std::string_view source, std::string_view verb, std::string_view object);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  void set_result(std::string result) { result_ = std::move(result); }

 private:
  std::uint64_t number_ = 0;
  int exceptions_ = 0;
  Clock::time_point start_;
  std::string source_;
  std::string text_;
  std::string result_;
};

}  // namespace graft::debug
