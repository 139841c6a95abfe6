#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <thread>

#include "clients/kube/client.h"
#include "core/mutex.h"

namespace graft::controller {

// Competes for a Lease, from construction to destruction. It assumes only that clocks run at about the same rate:
//
//   standby  claims the Lease when it is free, or has been seen not to change for 15 s
//   leader   renews it every 2 s, and counts as leading for 10 s from when the last renewal was sent
//
// So a leader that was paused or cut off has stopped before another begins, with no need to hear of it.
class Election {
 public:
  // A stretch in which nobody else has held the Lease.
  struct Term {
    std::uint64_t number = 0;  // 0 while this replica does not lead
    std::string secret;        // the Lease's uid: the same for every replica, and unknown to tenants
  };

  // `on_change` is called on the election's thread.
  Election(kube::Client client, std::string lease, std::function<void(bool leads)> on_change);

  Term term() const;
  void resign();  // stops competing, and frees the Lease for a standby

 private:
  void compete(const std::stop_token& stop);
  void take_turn(const std::stop_token& stop);
  bool write(const std::string& holder, const std::stop_token& stop);
  bool is_ours() const;

  kube::Client client_;
  std::string name_;
  std::string identity_;
  std::function<void(bool)> on_change_;
  Value lease_;  // as last read or written; null if there is none
  Clock::time_point unchanged_since_;

  mutable Mutex mutex_;
  Term term_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point leads_until_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace graft::controller
