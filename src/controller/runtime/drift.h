#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "backends/kubernetes/backend.h"
#include "clients/kube/watch.h"
#include "core/mutex.h"

namespace graft::controller {

// Watches the objects that each reconcile read, and wakes its owner when one is no longer as that reconcile left it.
// One watch of metadata serves a whole kind, and no object is cached. Threads share it.
class Drift {
 public:
  // `wake` is called with the lock held.
  Drift(kube::Client home, std::function<void(const std::string& owner)> wake);
  Drift(const Drift&) = delete;
  Drift& operator=(const Drift&) = delete;
  ~Drift();

  void begin(const std::string& owner);
  // `user` is whom the reading's client impersonates, if it is for the controller's own cluster.
  void note(const std::string& owner, const std::string& user, const kubernetes::ObjectRead& reading);
  // Unless the reconcile was cut short, what it did not read is no longer watched.
  void end(const std::string& owner, bool was_cut_short);
  void forget(const std::string& owner);

  std::size_t watches() const;

 private:
  // What a watch said of an object.
  struct News {
    std::string version;
    bool present = false;
  };

  // One owner's view of one object.
  struct Interest {
    std::optional<std::string> seen;  // as in ObjectRead::version
    std::optional<News> heard;        // the latest, while its owner runs
    bool is_current = true;           // the owner's latest reconcile read it
    bool was_listed = false;

    bool is_outdated_by(const News& news) const;
  };

  struct Feed {
    std::string key;
    bool spans_namespaces = false;
    std::map<std::string, std::map<std::string, Interest>> interests;  // by NAMESPACE/NAME, then by owner
    std::string last_fault;
    int denials_to_bear = 0;  // a server that is starting denies what it will soon allow
    Clock::time_point listed_at;
    std::unique_ptr<kube::Watch> watch;
  };

  struct Owner {
    bool runs = false;
    bool must_rerun = false;
    std::set<std::pair<Feed*, std::string>> objects;
  };

  using Feeds = std::map<std::string, std::unique_ptr<Feed>>;

  Feed& feed_for(const std::string& user, const kubernetes::ObjectRead& reading) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  kube::Watch::Listener listener_for(Feed& feed);
  void tell(const std::string& owner, Interest& interest, const News& news) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void on_failure(Feed& feed, const Failure& failure);

  kube::Client home_;
  std::function<void(const std::string&)> wake_;
  mutable Mutex mutex_;
  std::map<std::string, Owner> owners_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Clock::time_point> denied_until_
      ABSL_GUARDED_BY(mutex_);  // by the key of a feed that spans namespaces
  Feeds feeds_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::controller
