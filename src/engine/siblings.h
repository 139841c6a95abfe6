#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "model/backend.h"

namespace graft::engine {

// Resources of one run that have the same address. They take turns, so that only the first finds the object missing.
class Siblings {
 public:
  // Returns true if it is the subject's turn now; otherwise `resume` is called when it is.
  // Throws an input error if a Kubernetes resource declares a field that an earlier one declares too.
  bool join(const std::string& key, const Subject& subject, std::function<void()> resume);
  void pass_turn(const std::string& key);

  // The entries that the others declare.
  Value entries_of_others(const std::string& key, const std::string& id) const;

 private:
  struct Declaration {
    std::string id;
    Value body;
    Value entries;
  };
  struct Group {
    std::vector<Declaration> declarations;
    std::vector<std::function<void()>> queue;
    bool taken = false;
  };

  mutable std::mutex mutex_;
  HashMap<std::string, Group> groups_;
};

}  // namespace graft::engine
