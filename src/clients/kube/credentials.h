#pragma once

#include <memory>
#include <string>

#include "clients/http/http.h"
#include "clients/kube/config.h"
#include "clients/kube/timestamp.h"
#include "core/mutex.h"

namespace graft::kube {

// What proves who the caller is. A client certificate belongs to a connection, so the connections are part of it.
struct Identity {
  std::string authorization;
  std::shared_ptr<http::Client> connections;
  Timestamp expiry = Timestamp::max();
};

// Keeps an identity fresh, from a token file or an exec plugin. Threads share it, and one of them renews.
class Credentials {
 public:
  explicit Credentials(const Config& config) : config_(config) {}

  std::shared_ptr<const Identity> current();
  // The server refused this identity. Returns whether asking again may give another.
  bool discard(const std::shared_ptr<const Identity>& refused);

 private:
  Identity obtain() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Config& config_;
  Mutex mutex_;
  std::shared_ptr<const Identity> identity_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<http::Client> connections_ ABSL_GUARDED_BY(mutex_);
  std::string certificate_ ABSL_GUARDED_BY(mutex_);  // the one that connections_ presents
};

}  // namespace graft::kube
