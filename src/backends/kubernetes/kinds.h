#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "backends/kubernetes/schema.h"
#include "clients/kube/client.h"
#include "clients/kube/discovery.h"
#include "core/mutex.h"

namespace graft::kubernetes {

// How the objects of one kind and version are written.
struct Form {
  std::shared_ptr<const Type> type;
  bool namespaced = false;
};

// The kinds of one cluster, for one run. Threads share it.
class Kinds {
 public:
  explicit Kinds(kube::Client client) : client_(std::move(client)) {}

  // Nothing if the cluster does not serve it and the stack does not define it. `fresh` looks for a newer schema.
  std::optional<Form> form_of(const std::string& api_version, const std::string& kind, bool fresh = false);
  // The server publishes a CRD's schema only some time after it is written, and a plan does not write it at all.
  void learn_from_crd(const Value& crd);
  // For a while after a CRD is updated, a server may go on judging its objects by the old one.
  void note_updated_crd(const Value& crd);
  bool may_be_outdated(const std::string& group, const std::string& kind);
  // Where to find its objects: in that version if it is served, else in any. Null if none is.
  std::shared_ptr<const kube::ApiResource> resource_of(const std::string& group, const std::string& kind,
                                                       const std::string& api_version);
  void forget(const kube::ApiResource& resource);
  std::string hint_for_unknown(const std::string& api_version, const std::string& kind);
  // Values that the server was seen to fill in, each as any text that names it.
  void learn_default(std::string text);
  bool is_default(const std::string& text);

 private:
  using Key = std::pair<std::string, std::string>;

  kube::Client client_;
  Mutex mutex_;
  std::map<Key, Form> declared_ ABSL_GUARDED_BY(mutex_);
  std::map<Key, Form> published_ ABSL_GUARDED_BY(mutex_);
  std::map<Key, Clock::time_point> updated_ ABSL_GUARDED_BY(mutex_);
  std::map<Key, std::shared_ptr<const kube::ApiResource>> resources_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> defaults_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::kubernetes
