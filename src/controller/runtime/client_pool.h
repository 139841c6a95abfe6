#pragma once

#include <map>
#include <string>

#include "clients/kube/client.h"
#include "core/mutex.h"

namespace graft::controller {

// The clients of other clusters, so that reconciles share connections, credentials and discovery. Threads share it.
class ClientPool {
 public:
  explicit ClientPool(Time& time) : time_(time) {}

  kube::Client get(kube::Config config);

 private:
  struct Pooled {
    kube::Client client;
    Clock::time_point last_used;
  };

  Time& time_;
  Mutex mutex_;
  std::map<std::string, Pooled> clients_ ABSL_GUARDED_BY(mutex_);  // by the config's digest
};

}  // namespace graft::controller
