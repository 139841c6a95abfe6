#pragma once

#include <functional>
#include <string>
#include <thread>

#include "clients/kube/client.h"

namespace graft::kube {

// Follows one collection on a thread of its own, from construction to destruction. It has two states:
//
//   listing   reports every object, and goes on to watching from the list's version
//   watching  reports each change. A stream that ends, is cut or falls silent is resumed from the last change or
//             bookmark; when the server no longer has that version, it goes back to listing.
//
// So each object's latest state is always reported, though not each state before it. An object that was deleted while
// nobody watched shows only by its absence from the next list.
class Watch {
 public:
  enum class Change { listed, changed, deleted };

  // All are called on the watch's thread. What they throw counts as a failed request.
  struct Listener {
    std::function<void()> on_list_begins;
    std::function<void(Change, const Value& object)> on_object;
    std::function<void(const std::string& version)> on_list_ends;
    std::function<void(const Failure&)> on_failure;  // it tries again after a pause
  };

  // The server is asked to end each stream after about `term`, so one that is silent for much longer is dead.
  Watch(Client client, Listing listing, Listener listener, Duration term = std::chrono::seconds(30));

 private:
  void follow(const std::stop_token& stop);
  void list(const std::stop_token& stop);
  void stream(const std::stop_token& stop);
  bool take(const Value& event);

  Client client_;
  Listing listing_;
  Listener listener_;
  Duration term_;
  std::string version_;  // to resume from; empty while listing
  std::jthread thread_;
};

}  // namespace graft::kube
