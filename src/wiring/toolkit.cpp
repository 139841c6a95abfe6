#include "wiring/toolkit.h"

#include "backends/kubernetes/driver.h"
#include "backends/provider/driver.h"
#include "clients/kube/config.h"

namespace graft::wiring {

Toolkit make_toolkit(const KubeFlags& flags) {
  Toolkit toolkit;
  toolkit.drivers[ResourceKind::kubernetes] = kubernetes::make_driver({{flags.kubeconfig, flags.context, flags.space}});

  const auto providers = std::make_shared<provider::Providers>();
  toolkit.schemas = providers;
  toolkit.drivers[ResourceKind::provider] = provider::make_driver(providers);
  return toolkit;
}

std::string default_namespace(const KubeFlags& flags) {
  if (!flags.space.empty()) return flags.space;
  try {
    return kube::load_config({flags.kubeconfig, flags.context}).space;
  } catch (const Failure&) {
    return "default";  // a stack may use no cluster; one that does will meet this failure again
  }
}

}  // namespace graft::wiring
