#include "backends/terraform/module/locks.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <ctime>

#include "backends/terraform/tofu.h"
#include "core/files.h"
#include "core/text.h"

namespace graft::terraform {
namespace {

// tofu asks for the lock once, as soon as it has started.
constexpr std::int64_t longest_start_ms = 60'000;

std::int64_t unix_milliseconds() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

std::string user_at_host() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  std::array<char, 4096> buffer{};
  passwd entry{};
  passwd* found = nullptr;
  ::getpwuid_r(::getuid(), &entry, buffer.data(), buffer.size(), &found);
  return fmt::format("{}@{}", found != nullptr ? found->pw_name : environment("USER"), host.data());
}

std::string_view after_label(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == std::string_view::npos ? "" : trim(text.substr(at + label.size()));
}

std::string first_word(std::string_view text) { return std::string(text.substr(0, text.find_first_of(" \n"))); }

// "2026-01-02 03:04:05.678 +0000 UTC"
std::int64_t parse_lock_time(const std::string& text) {
  std::tm time{};
  const char* fraction = ::strptime(text.c_str(), "%Y-%m-%d %H:%M:%S", &time);
  if (fraction == nullptr) return 0;
  return ::timegm(&time) * 1000 + (*fraction == '.' ? static_cast<int>(std::strtod(fraction, nullptr) * 1000) : 0);
}

}  // namespace

std::optional<HeldLock> lock_named_in(std::string_view error) {
  const std::string_view info = after_label(after_label(error, "Error acquiring the state lock"), "Lock Info:");
  if (info.empty()) return std::nullopt;
  return HeldLock{first_word(after_label(info, "ID:")), first_word(after_label(info, "Who:")),
                  parse_lock_time(std::string(after_label(info, "Created:")))};
}

bool was_journalled(const HeldLock& lock, const std::vector<LockAttempt>& attempts) {
  return std::any_of(attempts.begin(), attempts.end(), [&](const LockAttempt& attempt) {
    return lock.who == attempt.who && lock.created_ms >= attempt.from_ms && lock.created_ms <= attempt.until_ms;
  });
}

bool BackendLock::note_taken() {
  const std::int64_t now = unix_milliseconds();
  if (attempts_.empty() || attempts_.back().until_ms <= now) return false;
  attempts_.back().until_ms = now;
  return true;
}

// Returns the lock that stood in its way.
std::optional<HeldLock> BackendLock::attempt(const std::function<void()>& command) {
  const std::int64_t now = unix_milliseconds();
  attempts_.push_back({user_at_host(), now, now + longest_start_ms});
  journal_();
  try {
    command();
    attempts_.clear();
    return std::nullopt;
  } catch (const TofuFailure& failure) {
    std::optional<HeldLock> held = lock_named_in(failure.error().message);
    // A tofu that reports its errors has released its lock, unless that is the error.
    const bool released =
        !failure.diagnostics().empty() && failure.error().message.find("releasing the state lock") == std::string::npos;
    note_taken();
    if (held || released) attempts_.pop_back();
    journal_();
    if (!held) throw;
    return held;
  }
}

void BackendLock::run(const std::function<void()>& command) {
  std::optional<HeldLock> held = attempt(command);
  if (held && was_journalled(*held, attempts_)) {
    unlock_(held->id);
    attempts_.clear();
    held = attempt(command);
  }
  if (!held) return;
  fail(ErrorKind::terminal, fmt::format("{} holds the lock {} on the module's state", held->who, held->id),
       "graft did not take it; run again when that work has ended, or clear it with `tofu force-unlock`");
}

}  // namespace graft::terraform
