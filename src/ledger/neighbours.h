#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/mutex.h"
#include "ledger/holds_index.h"
#include "ledger/pages.h"
#include "model/ledger.h"

namespace graft::ledger {

// One stack's dealings with the others in its store. It writes no other stack's ledger: what it leaves to one goes to
// that stack's inbox, which is a ledger of its own. Threads may share it.
class Neighbours {
 public:
  // An answer serves again unless it was read before the ticket `since` became durable.
  struct Freshness {
    Ledger::Ticket durable;
    Ledger::Ticket since;
  };

  explicit Neighbours(std::shared_ptr<Store> own) : own_(std::move(own)), index_(own_) {}

  std::vector<Peer> peers(const std::vector<std::string>& keys, Freshness freshness);
  std::vector<std::shared_ptr<const Record>> take_gifts();
  bool has_unread_gift(const std::string& slot, Freshness freshness);

  void bequeath(const StackName& heir, Record gift);
  void expect(std::vector<std::string> keys);
  void note_change(const Record* before, const Record* after);

  void announce();                 // before each commit: delivers the gifts, and lists the new keys
  void tidy(const Records& held);  // after the last: unlists the keys that have gone, and drops the gifts taken

 private:
  template <typename Answer>
  struct Cached {
    std::optional<Ledger::Ticket> read_at;
    Answer answer;

    template <typename Read>
    const Answer& get(Freshness freshness, const Read& read) {
      if (read_at && *read_at >= freshness.since) return answer;
      answer = read();
      read_at = freshness.durable;
      return answer;
    }
  };
  using PeersByKey = HashMap<std::string, std::vector<Peer>>;

  bool is_index_complete() ABSL_EXCLUSIVE_LOCKS_REQUIRED(reading_);
  std::vector<std::string> candidates(const std::string& key, Freshness freshness)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(reading_);
  PeersByKey read_peer(const std::string& stack) const;
  std::vector<std::string> other_stacks() const;
  void complete_index();
  void edit_inbox(const std::string& stack, const std::function<void(Ledger&)>& edit) const;

  const std::shared_ptr<Store> own_;
  const HoldsIndex index_;

  Mutex reading_;
  std::optional<bool> is_complete_ ABSL_GUARDED_BY(reading_);
  std::map<std::size_t, Cached<HoldsIndex::Shard>> shards_ ABSL_GUARDED_BY(reading_);
  Cached<std::vector<std::string>> all_stacks_ ABSL_GUARDED_BY(reading_);
  std::map<std::string, Cached<PeersByKey>> ledgers_ ABSL_GUARDED_BY(reading_);
  Cached<HashSet<std::string>> unread_ ABSL_GUARDED_BY(reading_);  // the slots that have a gift
  Slots taken_ ABSL_GUARDED_BY(reading_);

  Mutex staging_;
  std::map<std::string, Records> gifts_ ABSL_GUARDED_BY(staging_);  // by heir
  std::vector<std::string> unlisted_ ABSL_GUARDED_BY(staging_);
  HashSet<std::string> listed_ ABSL_GUARDED_BY(staging_);  // by this run, or about to be
  HashSet<std::string> dropped_ ABSL_GUARDED_BY(staging_);
};

}  // namespace graft::ledger
