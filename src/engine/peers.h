#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/mutex.h"
#include "engine/step.h"
#include "model/ledger.h"

namespace graft::engine {

// The other stacks of the store that hold a run's objects. Threads may share it.
//
// Two runs agree with no common lock: each journals its intent, and then looks at the other's ledger again. So of two
// that let go of one object at once, at least one sees that the other is leaving.
class Peers {
 public:
  Peers(Ledger& ledger, StackName own, bool is_confined)
      : ledger_(ledger), own_(std::move(own)), is_confined_(is_confined) {}

  // Those that stay. The answer for one record holds until `are_as_seen` finds another.
  std::vector<Peer> of(const Seen& seen);
  bool holds(const Record& record) const;
  // Each gives "stack NAME", or nothing.
  std::string holder_of_object(const Seen& seen);
  std::string holder_of_entry(const Seen& seen, const std::string& path, bool parts_take_all);
  std::string holder_of_field(const Seen& seen, const std::string& path, bool are_fields_claimed);
  std::vector<Conflict> conflicts(const Seen& seen, const std::vector<EntryEdit>& edits, const Preview& preview,
                                  const Value& fields, const std::string& prefix = {});

  void hand_over(const Seen& seen, const Record& leaving);
  void hand_over_entries(const Seen& seen, const Record& giver);

  // Once the intent is durable. False if the record or one of its parts has to be decided again.
  bool are_as_seen(const std::string& slot, Ledger::Ticket intent);
  enum class Rival { none, has_it, makes_it };  // another stack, under the key of a create
  Rival rival_for(const Record& pending, Ledger::Ticket intent, std::int64_t now) const;

  std::string shown(const std::string& stack) const;  // a tenant is not told the names outside its namespace

 private:
  struct Question {
    Record object;  // only what names it
    std::vector<Peer> answer;
  };

  enum class Which { staying, leaving };
  std::vector<Peer> look(const Record& object, Ledger::Ticket since, Which which = Which::staying) const;
  bool is_stranger(const Peer& peer) const;
  std::string name_of_peer(const Peer& peer) const { return "stack " + shown(peer.stack.str()); }

  Ledger& ledger_;
  const StackName own_;
  const bool is_confined_;
  Mutex mutex_;
  std::map<std::string, Question> questions_ ABSL_GUARDED_BY(mutex_);  // by slot
};

}  // namespace graft::engine
