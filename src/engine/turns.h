#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "core/mutex.h"

namespace graft::engine {

// The order between jobs that the graph does not give. Threads may share it.
class Turns {
 public:
  using Resume = std::function<void()>;

  // Resources with one address take turns, so that only the first finds the object missing.
  // Returns true if it is the caller's turn now; otherwise `resume` is called when it is.
  bool join(const std::string& key, Resume resume);
  void pass_turn(const std::string& key);

  // A resource whose key leads to another's object waits to hear whether that object keeps the key.
  enum class Tenure { open, stays, has_left, will_leave, unknown };
  Tenure tenure_of(const std::string& slot) const;
  void await_tenure(const std::string& slot, Resume resume);
  void settle_tenure(const std::string& slot, Tenure tenure);
  // If all the jobs under way wait for one another, or for one that cannot start, one goes on unanswered.
  void break_stall(std::size_t jobs_under_way);

 private:
  mutable Mutex mutex_;
  HashMap<std::string, std::vector<Resume>> queues_ ABSL_GUARDED_BY(mutex_);  // a key is here while it is taken
  HashMap<std::string, Tenure> tenures_ ABSL_GUARDED_BY(mutex_);
  std::multimap<std::string, Resume> waiting_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::engine
