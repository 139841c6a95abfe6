#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/mutex.h"
#include "engine/peers.h"
#include "engine/record_book.h"
#include "engine/step.h"
#include "ownership/holdings.h"

namespace graft::engine {

// One run's index of holdings, and the removals that were put to it. An entry or a part that is dropped comes up before
// the index is complete. So each answer is kept, and asked for again once it is. Threads may share it.
class Removals {
 public:
  Removals(RecordBook& records, Peers& peers, ownership::Holdings foreseen)
      : records_(records), peers_(peers), foreseen_(std::move(foreseen)) {}

  // Both return the others that hold the object.
  ownership::Holders hold(const Seen& seen, const Value& entries);
  ownership::Holders hold_address(const Subject& subject, const Place& place);
  void resolve(const std::string& id);  // that resource has made all its holdings known

  // `asker` is the id of the job that is run again if the answer changes; with none, the answer is not kept.
  ownership::Demand demand_for(const Seen& seen, const std::string& asker);
  // The plan for an object's entries, in which no entry goes that another resource wants or may want.
  policy::EntryPlan plan_entries(const Seen& seen, policy::EntryFacts& facts, const std::string& asker);
  policy::EntryPlan plan_release(const Seen& seen, const Record& record);
  // Why a field or an entry may not be set back: someone else declares it. Empty if nobody does.
  std::string why_field_stays(const Seen& seen, const std::string& path, const Traits& traits);
  std::string why_entry_stays(const Seen& seen, const std::string& path);
  bool is_held(const Record& record) const;
  // Has `asker` decided again once the index is complete. False if it is complete already.
  bool put_off(const std::string& asker);
  bool has_asked(const std::string& asker) const;

  // Every resource has been looked at, but those in doubt. Returns the askers whose answers have changed.
  std::set<std::string> complete(const std::vector<ownership::Doubt>& failed);
  void settle_handovers();
  // An object that stays in the stack under another id keeps its origin and the values to restore.
  void hand_over(const Seen& seen, const Record& leaving);
  ownership::Holdings foresight(const std::vector<ownership::Doubt>& unresolved) const;

 private:
  struct Question {
    ownership::Removal removal;
    ownership::Demand::Answer answer;
    Value live_entries;
  };

  struct Handover {
    ownership::Keys keys;
    Record from;
    Value live_entries;
  };

  ownership::Demand ask(ownership::Removal removal, const Value& live_entries, const std::string& asker);
  void spare_wanted(const Seen& seen, const std::set<std::string>& paths, policy::EntryFacts& facts,
                    const std::string& asker, bool is_leaving = false);
  void bequeath(const ownership::Keys& keys, const Record& from, const Value& live_entries, bool with_origin);

  RecordBook& records_;
  Peers& peers_;
  mutable Mutex mutex_;
  ownership::Holdings holdings_ ABSL_GUARDED_BY(mutex_);
  ownership::Holdings foreseen_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, std::vector<Question>> questions_ ABSL_GUARDED_BY(mutex_);
  std::vector<Handover> handovers_ ABSL_GUARDED_BY(mutex_);  // until each heir has its record
  std::set<std::string> put_off_ ABSL_GUARDED_BY(mutex_);
  bool is_complete_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace graft::engine
