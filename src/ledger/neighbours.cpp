#include "ledger/neighbours.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/error.h"
#include "ledger/codec.h"
#include "ledger/stored_ledger.h"

namespace graft::ledger {
namespace {

StackName inbox_of(const std::string& stack) { return {".inbox/" + stack}; }

bool has_journalled_leaving(const Record& record) {
  return record.intent &&
         (record.intent->operation == Operation::release || record.intent->operation == Operation::remove);
}

}  // namespace

bool Neighbours::is_index_complete() {
  if (!is_complete_) is_complete_ = index_.is_complete();
  return *is_complete_;
}

std::vector<std::string> Neighbours::other_stacks() const {
  std::vector<std::string> names;
  for (const StackName& stack : own_->stacks()) {
    if (stack != own_->stack()) names.push_back(stack.str());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> Neighbours::candidates(const std::string& key, Freshness freshness) {
  if (!is_index_complete()) return all_stacks_.get(freshness, [this] { return other_stacks(); });
  const std::size_t number = HoldsIndex::shard_of(key);
  std::vector<std::string> stacks =
      shards_[number].get(freshness, [&] { return index_.read_shard(number); }).stacks_under(key);
  std::erase(stacks, own_->stack().str());
  return stacks;
}

Neighbours::PeersByKey Neighbours::read_peer(const std::string& stack) const {
  const StackName name = StackName::parse(stack);
  const Records records = read_stored(*own_->beside(name)).records;
  PeersByKey by_key;
  for (const auto& [slot, record] : records) {
    if (slot.starts_with(history_mark)) continue;
    const auto parent = records.find(record->parent_slot);
    const bool is_leaving = has_journalled_leaving(parent == records.end() ? *record : *parent->second);
    for (const std::string& key : store_keys_of(*record)) by_key[key].push_back({name, record, is_leaving});
  }
  return by_key;
}

std::vector<Peer> Neighbours::peers(const std::vector<std::string>& keys, Freshness freshness) {
  const Lock lock(reading_);
  std::map<std::pair<std::string, std::string>, Peer> found;
  for (const std::string& key : keys) {
    for (const std::string& stack : candidates(key, freshness)) {
      const PeersByKey& by_key = ledgers_[stack].get(freshness, [&] { return read_peer(stack); });
      const auto under_key = by_key.find(key);
      if (under_key == by_key.end()) continue;
      for (const Peer& peer : under_key->second) found.try_emplace({stack, peer.record->slot}, peer);
    }
  }
  std::vector<Peer> all;
  all.reserve(found.size());
  for (auto& each : found) all.push_back(std::move(each.second));
  return all;
}

std::vector<std::shared_ptr<const Record>> Neighbours::take_gifts() {
  std::vector<std::shared_ptr<const Record>> gifts;
  if (own_->stack().name.starts_with('.')) return gifts;
  const Records inbox = read_stored(*own_->beside(inbox_of(own_->stack().str()))).records;
  const Lock lock(reading_);
  for (const auto& [slot, gift] : inbox) taken_.insert(slot);
  for (const std::string& slot : taken_) gifts.push_back(inbox.at(slot));
  return gifts;
}

bool Neighbours::has_unread_gift(const std::string& slot, Freshness freshness) {
  const Lock lock(reading_);
  const Slots* taken = &taken_;
  const auto read = [&] {
    const Records inbox = read_stored(*own_->beside(inbox_of(own_->stack().str()))).records;
    HashSet<std::string> slots;
    for (const auto& [name, gift] : inbox) {
      if (!taken->contains(name)) slots.insert(gift->id);
    }
    return slots;
  };
  return unread_.get(freshness, read).contains(slot);
}

// A gift is named by its content, so one that is given again is there once.
void Neighbours::bequeath(const StackName& heir, Record gift) {
  gift.slot = sha256_hex(encode({.updates = {{"", std::make_shared<const Record>(gift)}}})).substr(0, 16);
  const Lock lock(staging_);
  std::shared_ptr<const Record>& staged = gifts_[heir.str()][gift.slot];
  staged = std::make_shared<const Record>(std::move(gift));
}

void Neighbours::expect(std::vector<std::string> keys) {
  const Lock lock(staging_);
  for (std::string& key : keys) {
    if (listed_.insert(key).second) unlisted_.push_back(std::move(key));
  }
}

void Neighbours::note_change(const Record* before, const Record* after) {
  const auto keys_of = [](const Record* record) {
    return record != nullptr ? store_keys_of(*record) : std::vector<std::string>();
  };
  const std::vector<std::string> old_keys = keys_of(before);
  std::vector<std::string> keys = keys_of(after);
  if (keys == old_keys) return;
  std::erase_if(keys, [&](const std::string& key) { return std::ranges::count(old_keys, key) != 0; });
  expect(std::move(keys));
  const Lock lock(staging_);
  dropped_.insert(old_keys.begin(), old_keys.end());
}

void Neighbours::edit_inbox(const std::string& stack, const std::function<void(Ledger&)>& edit) const {
  const std::shared_ptr<Store> store = own_->beside(inbox_of(stack));
  store->lock(Clock::now() + std::chrono::minutes(2), [](const std::string&) {});
  const std::unique_ptr<Ledger> inbox = open(store);
  edit(*inbox);
  inbox->commit();
}

// A ledger that cannot be read leaves the index incomplete. Only what has to know of other stacks then fails.
void Neighbours::complete_index() {
  const Lock lock(reading_);
  if (is_index_complete()) return;
  is_complete_ = Diagnostics().attempt({}, [this] {
    KeysByStack keys;
    for (const StackName& stack : own_->stacks()) {
      for (const auto& each : read_peer(stack.str())) keys[stack.str()].push_back(each.first);
    }
    index_.list(keys);
    index_.mark_complete();
  });
}

// What fails stays staged, for the next commit.
void Neighbours::announce() {
  std::map<std::string, Records> gifts;
  std::vector<std::string> keys;
  {
    const Lock lock(staging_);
    gifts = gifts_;
    keys = unlisted_;
  }
  for (const auto& each : gifts) {
    edit_inbox(each.first, [&](Ledger& inbox) {
      for (const auto& gift : each.second) inbox.put(gift.second);
    });
  }
  if (!keys.empty()) {
    index_.list({{own_->stack().str(), keys}});
    complete_index();
  }
  const Lock lock(staging_);
  unlisted_.erase(unlisted_.begin(), unlisted_.begin() + static_cast<std::ptrdiff_t>(keys.size()));
  for (const auto& [heir, delivered] : gifts) {
    for (const auto& gift : delivered) gifts_[heir].erase(gift.first);
    if (gifts_[heir].empty()) gifts_.erase(heir);
  }
}

void Neighbours::tidy(const Records& held) {
  HashSet<std::string> gone;
  Slots taken;
  {
    const Lock reading(reading_);
    const Lock staging(staging_);
    taken = std::exchange(taken_, {});
    gone = std::exchange(dropped_, {});
    for (const std::string& key : unlisted_) listed_.erase(key);
    gone.insert(listed_.begin(), listed_.end());
    listed_ = {unlisted_.begin(), unlisted_.end()};
  }
  if (!taken.empty()) {
    edit_inbox(own_->stack().str(), [&](Ledger& inbox) {
      for (const std::string& slot : taken) inbox.erase(slot);
    });
  }
  if (gone.empty()) return;
  for (const auto& [slot, record] : held) {
    if (slot.starts_with(history_mark)) continue;
    for (const std::string& key : store_keys_of(*record)) gone.erase(key);
  }
  index_.unlist({{own_->stack().str(), {gone.begin(), gone.end()}}});
}

}  // namespace graft::ledger
