#pragma once

#include <absl/container/inlined_vector.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "model/backend.h"
#include "model/ledger.h"

namespace graft::engine {

// Matches the ledger's records to this run's resources. A record that no resource claims has left the stack.
// While planning, changes stay here and do not reach the ledger. Threads may share it.
class RecordBook {
 public:
  using Shared = std::shared_ptr<const Record>;

  RecordBook(Ledger& ledger, bool writes_through);

  // Tells that a resource has this id, and later its address, so that no other takes its record for a rename.
  void declare(const std::string& id, const std::string& address = {});
  // It will claim no record: it is not included, or its parts have been declared in its place.
  void withdraw(const std::string& id);

  // Sets the subject's slot and record, by its id or else its address. Throws if the record is of another place.
  void claim(Subject& subject, const Place& place);
  // For a subject with no record: takes that of the observed object, if its resource has left. That is a rename.
  void claim_renamed(Subject& subject, const Place& place, const std::string& uid);
  // Keeps the records of a resource about which too little is known, and those of its parts.
  void hold(const std::string& id);

  // Notes that a resource names an object, and returns the id of one that did so before, if any.
  std::string occupy(const Record& record, const Value& declared_entries);
  struct Occupant {
    std::string slot;
    std::string id;
    Value declared_entries;
  };
  std::vector<Occupant> occupants_of(const Record& record) const;

  // The same for the parts of modules. Both this and `occupy` throw an input error, which stops the run, if one
  // resource names an object that a module's plan deletes.
  void occupy_parts(const std::string& id, const std::vector<ModulePart>& parts);
  std::string module_holding(const Record& record) const;  // its id; empty if there is none
  std::string keeper_of(const ModulePart& part) const;     // a module or another resource
  bool has_keepers() const;
  std::map<std::string, std::string> doomed_parts() const;  // the address of one, by the id of each module that has any

  Shared find(const std::string& slot) const;
  Ledger::Ticket put(Shared record);
  Ledger::Ticket erase(const std::string& slot);
  std::vector<Shared> unclaimed() const;

  bool differs_from_ledger() const;
  void write_back();  // stages a plan's changes after all

 private:
  using Matches = absl::InlinedVector<const Shared*, 1>;  // into `initial_`
  using Index = HashMap<std::string_view, Matches>;

  static const Matches& matches_in(const Index& index, std::string_view key);
  bool is_free(const Record& record) const;
  bool has_left(const Record& record) const;
  void take(const Shared& record, Subject& subject);
  void assign_new_slot(Subject& subject);
  std::string keeper_at(const std::string& key) const;
  void refuse_if_doomed(const std::string& key) const;

  Ledger& ledger_;
  bool writes_through_;
  mutable std::mutex mutex_;
  std::vector<Shared> initial_;  // owns the text that the indexes' keys view
  Index by_id_;
  Index by_address_;
  Index by_uid_;
  HashMap<std::string, Shared> by_slot_;  // null once erased
  HashSet<std::string> claimed_;
  HashSet<std::string> changed_;
  HashMap<std::string, std::string> declared_;  // addresses by id
  HashSet<std::string> held_;
  HashMap<std::string, std::vector<Occupant>> occupants_;
  // By physical identity, then by the module's id.
  HashMap<std::string, std::map<std::string, ModulePart>> parts_;
};

// Throws an input error, which stops the whole run: what is new would be made in the wrong place too.
void check_place(const Record& record, const Place& place, const StackName& stack);

}  // namespace graft::engine
