#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/clock.h"

namespace graft::kube {

// Sleeps. Returns false, at once, when asked to stop.
inline bool rest(Duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace graft::kube
