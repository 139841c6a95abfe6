#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "cli/terminal.h"
#include "engine/engine.h"

namespace graft::cli {

// Tells on standard error what has been written, and how long the slowest work has been going on. A terminal gets one
// line that is redrawn; a log gets a new line now and then.
class ProgressView {
 public:
  explicit ProgressView(std::string idle_text);  // shown while nothing is written or waited for
  ProgressView(const ProgressView&) = delete;
  ProgressView& operator=(const ProgressView&) = delete;
  ~ProgressView();

  void on_progress(const engine::Progress& progress);

 private:
  struct Activity {
    Clock::time_point since;
    std::string text;
  };

  void tick();
  std::string status_line() const;
  void show(const std::string& status);

  const Painter paint_{Stream::messages};
  const bool redraws_ = is_terminal(Stream::messages);
  const Clock::time_point started_ = Clock::now();
  std::string idle_text_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::map<std::string, Activity> active_;
  std::string unprinted_;
  bool status_shown_ = false;
  bool closing_ = false;
  std::thread ticker_;
};

}  // namespace graft::cli
