#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "core/mutex.h"
#include "ledger/bucket.h"

namespace graft::ledger {

// Holds an object of a bucket from construction to destruction, and rewrites it in the background. A holder is dead
// once the object has not changed for a term, by the store's clock or by that of the one who waits.
class BucketLock {
 public:
  static constexpr Duration term = std::chrono::seconds(15);

  // Throws if the store does not honour conditions.
  BucketLock(Bucket& bucket, std::string key, Time& time, Clock::time_point deadline,
             const std::function<void(const std::string& holder)>& waiting);
  BucketLock(const BucketLock&) = delete;
  BucketLock& operator=(const BucketLock&) = delete;
  ~BucketLock();

  bool took_over() const { return took_over_; }  // from a holder that may only be slow
  // It asks the store only if the last renewal is old, as after a pause. Throws if that gives no answer.
  bool is_held();

 private:
  void acquire(Clock::time_point deadline, const std::function<void(const std::string&)>& waiting);
  void check_conditions();
  std::string next_content() const;
  bool claim(const std::string& etag) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void renew() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool is_fresh() const;

  Bucket& bucket_;
  const std::string key_;
  Time& time_;
  const std::string holder_;
  bool took_over_ = false;
  Mutex mutex_;
  std::string etag_ ABSL_GUARDED_BY(mutex_);
  std::atomic<WallTime> renewed_;  // a steady clock stands still while the machine sleeps
  std::atomic<bool> is_lost_ = false;
  std::jthread renewer_;
};

}  // namespace graft::ledger
