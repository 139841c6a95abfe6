#pragma once

#include <map>
#include <mutex>
#include <string>

#include "clients/kube/client.h"

namespace graft::controller {

// The clients of other clusters, so that reconciles share connections, credentials and discovery. Threads share it.
class ClientPool {
 public:
  kube::Client get(kube::Config config);

 private:
  struct Pooled {
    kube::Client client;
    Clock::time_point last_used;
  };

  std::mutex mutex_;
  std::map<std::string, Pooled> clients_;  // by the config's digest
};

}  // namespace graft::controller
