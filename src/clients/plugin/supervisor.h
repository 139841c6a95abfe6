#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "clients/plugin/plugin_process.h"
#include "core/clock.h"
#include "core/error.h"

namespace graft::plugin {

// Keeps one provider process ready for calls.
//
//   stopped --call--> running --dies--> crashed --call--> running
//   a start that fails, or one crash too many --> resting --after a while--> stopped
//
// A call in flight when the process dies fails, and is never sent again: the caller cannot know whether it was carried
// out, and has to look. While resting, every call fails at once with the cause.
class Supervisor {
 public:
  enum class State { stopped, running, crashed, resting };
  using Start = std::function<std::shared_ptr<PluginProcess>()>;  // launches and configures

  static constexpr int most_crashes = 5;  // that follow one another within a minute

  explicit Supervisor(Start start) : start_(std::move(start)) {}

  std::shared_ptr<PluginProcess> process();

 private:
  void note_crash();
  void rest(Error cause, Duration duration);

  Start start_;
  std::mutex mutex_;
  State state_ = State::stopped;
  std::shared_ptr<PluginProcess> process_;
  Clock::time_point since_;  // running: the start. resting: its end.
  int crashes_ = 0;
  Error cause_;
};

}  // namespace graft::plugin
