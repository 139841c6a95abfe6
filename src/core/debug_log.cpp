#include "core/debug_log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <deque>
#include <exception>
#include <set>

#include "core/json_writer.h"
#include "core/mutex.h"
#include "core/secrets.h"
#include "core/text.h"

namespace graft::debug {
namespace {

std::atomic<bool> debugging = false;

class DebugLog {
 public:
  void hide(const Value& value) {
    if (value.is_list()) {
      for (const Value& item : value.items()) hide(item);
    } else if (value.is_map()) {
      for (const Member& member : value.members()) hide(member.value);
    } else if (value.sensitive()) {
      const Lock lock(mutex_);
      if (known_.insert(to_json(value)).second) scrubber_.learn(value);
    }
  }

  void print(std::string_view source, std::string_view text, bool waits) {
    const auto elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
    std::string lead = fmt::format("debug {:7.3f} {}: ", elapsed, source);
    const Lock lock(mutex_);
    Line line{std::move(lead), std::string(text), last_call_};
    if (waits && !open_calls_.empty()) return held_.push_back(std::move(line));
    write(line);
  }

  std::uint64_t open_call() {
    const Lock lock(mutex_);
    open_calls_.insert(++last_call_);
    return last_call_;
  }

  void close_call(std::uint64_t number) {
    const Lock lock(mutex_);
    open_calls_.erase(number);
    for (; !held_.empty() && (open_calls_.empty() || held_.front().last_call < *open_calls_.begin());
         held_.pop_front()) {
      write(held_.front());
    }
  }

 private:
  struct Line {
    std::string lead;
    std::string text;
    std::uint64_t last_call = 0;
  };

  // It is cut only after it is scrubbed, since half a secret would not be known.
  void write(const Line& line) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    constexpr std::size_t longest = 2000;
    const std::string text = replace_all(scrubber_.scrub(line.text), "\n", " ").substr(0, longest);
    const std::string whole = printable(line.lead + text) + "\n";
    std::fwrite(whole.data(), 1, whole.size(), stderr);
  }

  const Clock::time_point start_ = Clock::now();
  Mutex mutex_;
  Scrubber scrubber_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> known_ ABSL_GUARDED_BY(mutex_);
  std::uint64_t last_call_ ABSL_GUARDED_BY(mutex_) = 0;
  std::set<std::uint64_t> open_calls_ ABSL_GUARDED_BY(mutex_);
  std::deque<Line> held_ ABSL_GUARDED_BY(mutex_);
};

DebugLog& debug_log() {
  static DebugLog only;
  return only;
}

bool is_named_like_a_secret(std::string_view variable) {
  const std::string name = lower(variable);
  return std::ranges::any_of(std::initializer_list<std::string_view>{"secret", "token", "passw", "credentials", "_key"},
                             [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

}  // namespace

void enable() {
  for (char** entry = ::environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    if (equals == std::string_view::npos || !is_named_like_a_secret(variable.substr(0, equals))) continue;
    debug_log().hide(sensitive(variable.substr(equals + 1)));
  }
  debugging = true;
  log("graft", "this log holds no bodies and no headers, and the secrets that graft knows are masked");
}

bool is_on() { return debugging; }

void hide(const Value& value) {
  if (is_on()) debug_log().hide(value);
}

void log(std::string_view source, std::string_view text) {
  if (is_on()) debug_log().print(source, text, false);
}

void log_after_calls(std::string_view source, std::string_view text) {
  if (is_on()) debug_log().print(source, text, true);
}

Call::Call(std::string_view source, std::string_view verb, std::string_view object) {
  if (!is_on()) return;
  number_ = debug_log().open_call();
  exceptions_ = std::uncaught_exceptions();
  start_ = Clock::now();
  source_ = source;
  text_ = trim(fmt::format("#{} {} {}", number_, verb, object));
  log(source_, text_);
}

Call::~Call() {
  if (number_ == 0) return;
  debug_log().close_call(number_);
  if (result_.empty()) result_ = std::uncaught_exceptions() > exceptions_ ? "failed" : "done";
  const auto took = std::chrono::duration_cast<Duration>(Clock::now() - start_);
  log(source_, fmt::format("{}: {} after {} ms", text_, result_, took.count()));
}

}  // namespace graft::debug
