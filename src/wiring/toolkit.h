#pragma once

#include <functional>
#include <memory>
#include <string>

#include "model/backend.h"
#include "model/shape.h"

namespace graft::kubernetes {
struct Settings;
}
namespace graft::provider {
class Providers;
}

namespace graft::wiring {

// kubectl's flags of the same names.
struct KubeFlags {
  std::string kubeconfig;
  std::string context;
  std::string space;  // --namespace
};

// All that a run needs of the outside world. Making it contacts nothing and starts nothing.
struct Toolkit {
  Drivers drivers;
  std::shared_ptr<Schemas> schemas;
  std::function<void(const Value& pins, Diagnostics&)> pin_providers;   // for this toolkit alone
  std::function<void(const Value& entries, Diagnostics&)> use_catalog;  // likewise
};

Toolkit make_toolkit(const KubeFlags& flags);
// For a caller whose runs share a client and providers.
Toolkit make_toolkit(const kubernetes::Settings& settings, const std::shared_ptr<provider::Providers>& shared);

// -n, else the context's namespace, else "default", also when there is no kubeconfig.
std::string default_namespace(const KubeFlags& flags);

}  // namespace graft::wiring
