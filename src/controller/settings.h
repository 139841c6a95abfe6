#pragma once

#include <string>
#include <vector>

#include "core/clock.h"

namespace graft::controller {

inline constexpr const char* home_namespace = "graft-system";  // of the ledgers and the Lease
inline constexpr const char* shard_label = "graft.dev/shard";

struct Settings {
  std::vector<std::string> services;  // what --serve names
  std::vector<std::string> trusted_namespaces{home_namespace};
  std::string shard;
  Duration interval = std::chrono::minutes(10);
  std::string listen;  // empty for nowhere
  std::string kubeconfig;
  std::string context;
};

}  // namespace graft::controller
