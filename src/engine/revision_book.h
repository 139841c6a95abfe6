#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/mutex.h"
#include "engine/engine.h"
#include "policy/displaced.h"

namespace graft::engine {

// How to take back one revision's writes to an object that was there before it.
struct Reversal {
  std::shared_ptr<const Record> was;  // its record before them; with a release as its intent, the record has gone since
  std::vector<OwnedEntry> entries;
  std::vector<OwnedEntry> fields;
};

// What an undo works from. The records that the revision created have its number.
struct Undoable {
  std::int64_t number = 0;
  std::map<std::string, Reversal> reversals;  // by slot
  Value lost;                                 // the rows of what it deleted or replaced: {id, object, uid, action}
  Value outputs;                              // from before it
};

// Keeps a stack's history among the ledger's records, so that each note is committed with the intent that it is about.
// A revision opens with a run's first write. One that a kill left open goes on in the next run of its sort.
// Threads may share it.
class RevisionBook {
 public:
  RevisionBook(Ledger& ledger, const Options& options, bool undoes)
      : ledger_(ledger), options_(options), undoes_(undoes) {}

  std::int64_t open();
  void note(const Record& was, const policy::Rewrite& rewrite);  // before the write, and again with its result
  void close(const Report& report);

  std::optional<Undoable> last() const;

 private:
  Ledger& ledger_;
  const Options& options_;
  const bool undoes_;
  Mutex mutex_;
  std::int64_t number_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, Reversal> reversals_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::engine
