#include "wiring/toolkit.h"

#include "clients/kube/config.h"

namespace graft::wiring {

Toolkit make_toolkit([[maybe_unused]] const KubeFlags& flags) {
  Toolkit toolkit;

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
