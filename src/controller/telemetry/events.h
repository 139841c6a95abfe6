#pragma once

#include <atomic>
#include <stop_token>
#include <string>

#include "clients/kube/client.h"
#include "core/workers.h"

namespace graft::controller {

// Sends Kubernetes Events in the background. They are a courtesy: one that fails or finds the queue full is dropped.
class Events {
 public:
  enum class Type { normal, warning };

  explicit Events(kube::Client client) : client_(std::move(client)) {}
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events();  // gives those that are left a moment

  void record(const Value& object, Type type, const std::string& reason, const std::string& message);

 private:
  kube::Client client_;
  std::stop_source stop_;
  std::atomic<std::size_t> unsent_ = 0;
  Workers senders_{4};
};

}  // namespace graft::controller
