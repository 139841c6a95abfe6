#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "core/clock.h"
#include "ledger/ledger_objects.h"

namespace graft::ledger {

// Holds a stack's Lease from construction to destruction, and renews it in the background.
// It assumes nothing of other machines' clocks: a holder is dead once it has been seen not to renew for a full term.
class LeaseLock {
 public:
  LeaseLock(const LedgerObjects& objects, Clock::time_point deadline,
            const std::function<void(const std::string&)>& waiting);
  LeaseLock(const LeaseLock&) = delete;
  LeaseLock& operator=(const LeaseLock&) = delete;
  ~LeaseLock();

  bool took_over() const { return took_over_; }  // from a holder that may only be slow
  bool is_lost() const { return is_lost_; }

  // For one look, with no waiting, and so by this machine's clock.
  static std::optional<std::string> holder_of(const LedgerObjects& objects);

 private:
  bool claim(const Value& found);
  void keep_renewing(const std::stop_token& stop);

  const LedgerObjects& objects_;
  Time& time_ = objects_.client().time();
  std::string identity_;
  Value lease_;  // as last written; the renewing thread's, while it runs
  bool took_over_ = false;
  std::atomic<bool> is_lost_ = false;
  std::jthread renewer_;
};

}  // namespace graft::ledger
