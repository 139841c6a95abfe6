#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "clients/kube/client.h"
#include "core/clock.h"
#include "core/mutex.h"

namespace graft::kube {

std::string_view group_of(std::string_view api_version);  // empty for the core group
std::string api_path(std::string_view api_version);       // "/api/v1", "/apis/apps/v1"

// A kind, as one version of its group serves it.
struct ApiResource {
  std::string api_version;
  std::string kind;
  std::string plural;
  bool namespaced = false;
  bool listable = true;
  bool deletable = true;

  std::string collection(std::string_view space) const;  // of every namespace, if `space` is empty
  std::string path(std::string_view space, std::string_view name) const;
};

// What a cluster serves. Each answer is kept for a while, and what is missing is asked for again after a second.
// A group that cannot be read is an error, never an empty one. Threads share it.
class Discovery {
 public:
  explicit Discovery(Client client) : client_(std::move(client)) {}

  std::optional<ApiResource> find(const std::string& api_version, const std::string& kind);
  std::optional<ApiResource> find_in_group(const std::string& group, const std::string& kind);  // the best version
  std::vector<ApiResource> kinds_of(const std::string& api_version);
  std::vector<ApiResource> all_kinds();  // read afresh; each kind once, in its best version

  // Where the OpenAPI v3 document is, with the hash of its content; empty if there is none.
  std::string schema_path(const std::string& api_version, bool fresh);
  // The uid of kube-system; empty if it is missing, or may not be read.
  std::string cluster_uid();
  void forget(const std::string& api_version);  // what is known of it is out of date

 private:
  struct Answer {
    Mutex mutex;
    Value document ABSL_GUARDED_BY(mutex);
    std::optional<Clock::time_point> time ABSL_GUARDED_BY(mutex);
  };

  Value document(const std::string& path, Duration oldest, bool may_be_denied = false);
  std::vector<std::string> versions_of(const std::string& group, Duration oldest);

  Client client_;
  Mutex mutex_;
  std::map<std::string, std::shared_ptr<Answer>> answers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::kube
