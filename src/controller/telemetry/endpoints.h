#pragma once

#include <functional>
#include <memory>
#include <string>

namespace graft::controller {

// Serves /healthz, /readyz and /metrics, from construction to destruction.
class Endpoints {
 public:
  struct Sources {
    std::function<bool()> is_ready;
    std::function<std::string()> metrics;
  };

  // The address is [HOST]:PORT. Throws if it is malformed or taken.
  Endpoints(const std::string& address, const Sources& sources);
  Endpoints(const Endpoints&) = delete;
  Endpoints& operator=(const Endpoints&) = delete;
  ~Endpoints();

 private:
  struct Server;
  std::unique_ptr<Server> server_;
};

}  // namespace graft::controller
