#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/mutex.h"
#include "model/stack.h"

namespace graft::provider {

inline constexpr std::string_view marker_tag = "graft-id";
inline constexpr std::string_view token_tag = "graft-token";

// The values of the `graft-id` tag: NAMESPACE/STACK:RESOURCE, or where a tag may hold only 63 lower-case letters,
// digits, `-` and `_` (`plain`), NAMESPACE_STACK_RESOURCE. The first is the one to write. A stack with a namespace also
// answers to its name alone, which is how the CLI's file ledger knows it.
std::vector<std::string> markers_of(const StackName& stack, const std::string& slot, bool plain);

// The stack that a marker names, if that is another than `stack`.
std::optional<std::string> other_stack_in(const std::string& marker, const StackName& stack, bool plain);

// The markers of the resources that one run has met. An object with another marker of the same stack may be what a
// renamed resource made. Threads may share it.
class RunMarkers {
 public:
  void add(const std::vector<std::string>& markers);
  bool has(const std::string& marker) const;
  // The ids of what this run created.
  void add_new_id(const std::string& id);
  bool has_new_id(const std::string& id) const;

 private:
  mutable Mutex mutex_;
  std::set<std::string> markers_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> new_ids_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::provider
