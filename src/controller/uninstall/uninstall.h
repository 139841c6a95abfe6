#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "clients/kube/watch.h"
#include "controller/kinds/kind.h"

namespace graft::controller {

// Whether the kind's CRD, or graft's Namespace, is going or gone. Then its objects' deletion tears nothing down.
bool is_being_uninstalled(const kube::Client& client, const Kind& kind);

// Takes graft's finalizer off the objects of each kind that is being uninstalled, and touches no ledger. Each replica
// does so for every shard, since the Leases go too.
class UninstallWatch {
 public:
  using Kinds = std::map<std::string, std::shared_ptr<const Kind>>;

  // `served` gives the kinds that the controller has been able to list. It is called on this one's thread.
  UninstallWatch(const kube::Client& client, std::function<Kinds()> served);

  void finish();  // with a last look: the signal to stop may be the first sign

 private:
  kube::Watch::Listener listener();
  void run(const std::stop_token& stop);
  void renew_spare();
  bool look();  // returns whether nothing is left to do
  void free_objects(const kube::Client& client) const;

  const kube::Client client_;
  const std::function<Kinds()> served_;
  const bool needs_spare_;
  std::atomic<bool> has_news_ = false;
  // These belong to the thread, while it runs.
  Kinds kinds_;
  std::optional<kube::Client> spare_;
  Clock::time_point next_renewal_;

  kube::Watch home_;
  kube::Watch crds_;
  std::jthread thread_;
};

}  // namespace graft::controller
