#pragma once

#include <absl/container/inlined_vector.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "core/mutex.h"
#include "model/backend.h"
#include "model/ledger.h"

namespace graft::engine {

// Matches the ledger's records to this run's resources. A record that no resource takes has left the stack.
// Threads may share it.
class RecordBook {
 public:
  using Shared = std::shared_ptr<const Record>;

  RecordBook(Ledger& ledger, const std::map<ResourceKind, Traits>& traits);

  // Tells that a resource has this id, and later its address, so that no other takes its record for a rename.
  void declare(const std::string& id, const std::string& address = {});
  // It will take no record: it is not included, or what it expands to has been declared in its place.
  void withdraw(const std::string& id);
  // Sets the subject's slot and record, by its id or else its address. Throws if the record is of another place.
  void assign(Subject& subject, const Place& place);
  // For a subject with no record: takes that of the observed object, if its resource has left. That is a rename.
  void assign_renamed(Subject& subject, const Place& place, const std::string& uid);
  // Leaves the subject's record to be pruned, and gives the subject a new slot.
  void set_aside(Subject& subject);
  bool is_declared(const std::string& id) const;
  // The record that a resource which stays, other than the subject and the watchers, had of that object.
  Shared of_another(const Subject& subject, const Place& place, const std::string& uid) const;
  // Keeps the records of a resource about which too little is known, and those of what it expands to.
  void reserve(const std::string& id);

  Shared find(const std::string& slot) const;
  std::map<std::string, Shared> parts_of(const std::string& slot) const;  // by address
  Ledger::Ticket put(Shared record);
  void erase(const std::string& slot);  // with its parts
  std::vector<Shared> left_over() const;

 private:
  using Matches = absl::InlinedVector<const Shared*, 1>;  // into `initial_`
  using Index = HashMap<std::string_view, Matches>;

  static const Matches& matches_in(const Index& index, std::string_view key);
  bool still_applies(const Record& record, const std::string& address) const;
  bool is_free(const Record& record) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool has_left(const Record& record) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void take_new_slot(Subject& subject) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void take(const Shared& record, Subject& subject) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Ledger& ledger_;
  const std::map<ResourceKind, Traits>& traits_;
  const std::vector<Shared> initial_;  // owns the text that the indexes' keys view
  Index by_id_;
  Index by_address_;
  Index by_uid_;

  mutable Mutex mutex_;
  HashMap<std::string, Shared> by_slot_ ABSL_GUARDED_BY(mutex_);  // null once erased
  HashMap<std::string, HashSet<std::string>> part_slots_ ABSL_GUARDED_BY(mutex_);
  HashSet<std::string> taken_ ABSL_GUARDED_BY(mutex_);
  HashMap<std::string, std::string> declared_ ABSL_GUARDED_BY(mutex_);  // addresses by id
  HashSet<std::string> reserved_ ABSL_GUARDED_BY(mutex_);
  Ledger::Ticket last_ticket_ ABSL_GUARDED_BY(mutex_) = 0;
};

// Throws an error that stops the whole run: what is new would be made in the wrong place too.
void check_place(const Record& record, const Place& place, const StackName& stack);

}  // namespace graft::engine
