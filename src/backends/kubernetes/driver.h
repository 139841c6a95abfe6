#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backends/kubernetes/backend.h"
#include "clients/kube/client.h"
#include "model/backend.h"

namespace graft::kubernetes {

struct Settings {
  // The default cluster. `selection.space` is also the default namespace when `client` is set.
  kube::Selection selection;
  std::optional<kube::Client> client;  // in place of the kubeconfig; pass Client::as_user to impersonate
  // A confined stack reaches other clusters only through a kubeconfigSecret that names no program and no file.
  kube::Trust trust = kube::Trust::full;
  ReadListener on_read;  // optional
  // Gives the client of another cluster. A caller that makes many drivers can share them.
  std::function<kube::Client(kube::Config)> client_for = [](kube::Config config) {
    return kube::Client(std::move(config));
  };
};

class ClusterDriver : public Driver {
 public:
  virtual kube::Client client_of(const Subject& subject) = 0;  // for the cluster that its target leads to
};

// It reads no kubeconfig until a Kubernetes object needs one, and is cheap to make.
std::shared_ptr<ClusterDriver> make_driver(Settings settings);

}  // namespace graft::kubernetes
