#include "controller/runtime/client_pool.h"

namespace graft::controller {

kube::Client ClientPool::get(kube::Config config) {
  constexpr std::chrono::minutes longest_rest{30};
  const std::string digest = config.digest();
  const Clock::time_point now = time_.now();
  const Lock lock(mutex_);
  std::erase_if(clients_, [&](const auto& entry) { return now - entry.second.last_used > longest_rest; });
  auto found = clients_.find(digest);
  if (found == clients_.end()) found = clients_.emplace(digest, Pooled{kube::Client(std::move(config))}).first;
  found->second.last_used = now;
  return found->second.client;
}

}  // namespace graft::controller
