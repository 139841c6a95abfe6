#include "clients/plugin/supervisor.h"

namespace graft::plugin {

using namespace std::chrono_literals;

std::shared_ptr<PluginProcess> Supervisor::process() {
  const std::lock_guard lock(mutex_);
  if (state_ == State::running && !process_->alive()) note_crash();
  if (state_ == State::resting && Clock::now() >= since_) state_ = State::stopped;

  if (state_ == State::stopped || state_ == State::crashed) {
    try {
      process_ = start_();
      state_ = State::running;
      since_ = Clock::now();
    } catch (const Failure& failure) {
      // Long enough for the callers that queued behind this one to share its answer.
      rest(failure.error(), failure.error().kind == ErrorKind::transient ? 100ms : 2s);
    }
  }
  if (state_ == State::resting) throw Failure(cause_);
  return process_;
}

void Supervisor::note_crash() {
  process_.reset();
  state_ = State::crashed;
  crashes_ = Clock::now() - since_ < 1min ? crashes_ + 1 : 1;
  if (crashes_ < most_crashes) return;
  crashes_ = 0;
  rest({ErrorKind::terminal, fmt::format("the provider crashed {} times in a row", most_crashes),
        "try another version of it"},
       30s);
}

void Supervisor::rest(Error cause, Duration duration) {
  state_ = State::resting;
  cause_ = std::move(cause);
  since_ = Clock::now() + duration;
}

}  // namespace graft::plugin
