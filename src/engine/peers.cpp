#include "engine/peers.h"

#include <algorithm>

#include "ownership/claims.h"

namespace graft::engine {
namespace {

// A create shows in a look within seconds. An older one that does not has been killed.
constexpr std::int64_t longest_unseen_create_seconds = 45;

bool is_part(const Record& record) { return !record.parent_slot.empty(); }

// A key may have led to another object when that record was written.
bool is_of_object(const Record& other, const Record& object) {
  // An unfinished create may have made it, unless this stack did.
  if (other.uid.empty()) return other.has_pending_create() && object.origin == Origin::adopted;
  if (other.type == object.type && other.uid == object.uid) return true;
  return std::ranges::any_of(object.aliases, [&](const std::string& alias) {
    return !is_key_alias(alias) &&
           (alias == alias_of(other.type, other.uid) || std::ranges::count(other.aliases, alias) != 0 ||
            std::ranges::count(other.claims, alias, &Claim::alias) != 0);
  });
}

Record names_of(const Seen& seen) {
  const Subject& subject = seen.subject;
  Record object{.kind = subject.kind,
                .type = subject.type,
                .place = seen.place,
                .address = subject.address,
                .uid = seen.observed.uid};
  object.origin = policy::standing_of(subject, seen.observed).origin;
  object.aliases = seen.observed.aliases;
  object.aliases.push_back(alias_of(subject.type, seen.observed.uid));
  if (subject.record) std::ranges::copy_if(subject.record->aliases, std::back_inserter(object.aliases), is_key_alias);
  return object;
}

bool are_the_same(const std::vector<Peer>& left, const std::vector<Peer>& right) {
  return std::ranges::equal(left, right, [](const Peer& one, const Peer& other) {
    return one.stack == other.stack && one.record->slot == other.record->slot &&
           one.record->claims == other.record->claims && one.record->entries == other.record->entries;
  });
}

}  // namespace

// A tenant's hold keeps an object from being deleted, and does nothing else across namespaces.
bool Peers::is_stranger(const Peer& peer) const {
  return peer.stack.space != own_.space && (is_confined_ || peer.record->is_confined);
}

std::string Peers::shown(const std::string& stack) const {
  return is_confined_ && !stack.empty() && StackName::parse(stack).space != own_.space ? "(of another namespace)"
                                                                                       : stack;
}

std::vector<Peer> Peers::look(const Record& object, Ledger::Ticket since, Which which) const {
  std::vector<Peer> peers = ledger_.peers(store_keys_of(object), since);
  std::erase_if(peers, [&](const Peer& peer) {
    return peer.is_leaving != (which == Which::leaving) || !is_of_object(*peer.record, object);
  });
  return peers;
}

std::vector<Peer> Peers::of(const Seen& seen) {
  if (seen.observed.presence != Presence::present) return {};
  {
    const Lock lock(mutex_);
    const auto asked = questions_.find(seen.subject.slot);
    if (asked != questions_.end() && asked->second.object.uid == seen.observed.uid) return asked->second.answer;
  }
  Question question{names_of(seen)};
  question.answer = look(question.object, 0);
  const Lock lock(mutex_);
  return questions_.insert_or_assign(seen.subject.slot, std::move(question)).first->second.answer;
}

bool Peers::holds(const Record& record) const { return !look(record, 0).empty(); }

std::string Peers::holder_of_object(const Seen& seen) {
  const std::vector<Peer> peers = of(seen);
  return peers.empty() ? "" : name_of_peer(peers.front());
}

// A planner cannot tell a tag that it declares from one that is there, so a part takes all that it is offered, and
// lets go of the rest in its next run.
std::string Peers::holder_of_entry(const Seen& seen, const std::string& path, bool parts_take_all) {
  const Value* live = seen.observed.entries.find(path);
  if (live == nullptr) return {};
  for (const Peer& peer : of(seen)) {
    const Record& other = *peer.record;
    if (peer.record->is_confined && is_stranger(peer)) continue;
    const bool takes_all = is_part(other) && other.type == seen.subject.type && parts_take_all;
    if (takes_all || ownership::declares_entry(other, path, *live)) return name_of_peer(peer);
  }
  const std::string& alias = seen.observed.entry_aliases[path].str();
  for (const Peer& peer : alias.empty() ? std::vector<Peer>() : ledger_.peers({store_key(seen.place, alias)}, 0)) {
    if (!peer.is_leaving && std::ranges::count(peer.record->aliases, alias) != 0) return name_of_peer(peer);
  }
  return {};
}

std::string Peers::holder_of_field(const Seen& seen, const std::string& path, bool are_fields_claimed) {
  for (const Peer& peer : of(seen)) {
    const Record& other = *peer.record;
    if ((other.is_confined && is_stranger(peer)) || !other.lifecycle.update) continue;
    if (!are_fields_claimed || is_part(other) || ownership::declares_field(other, path)) return name_of_peer(peer);
  }
  return {};
}

std::vector<Conflict> Peers::conflicts(const Seen& seen, const std::vector<EntryEdit>& edits, const Preview& preview,
                                       const Value& fields, const std::string& prefix) {
  std::vector<Conflict> found;
  std::vector<std::string> changed;
  for (const FieldChange& change : preview.changes) {
    if (change.path.starts_with(prefix)) changed.push_back(change.path.substr(prefix.size()));
  }
  if (edits.empty() && changed.empty()) return found;
  for (const Peer& peer : of(seen)) {
    Record other = *peer.record;
    // To declare a value that is there takes no right to write it.
    if (other.is_confined && is_stranger(peer)) other.claims.clear();
    for (std::string& path : ownership::contested_paths(other, edits, changed, fields)) {
      found.push_back({std::move(path), name_of_peer(peer), shown(peer.stack.str())});
    }
  }
  return found;
}

void Peers::hand_over(const Seen& seen, const Record& leaving) {
  const policy::Standing standing = policy::standing_of(seen.subject, seen.observed);
  const std::optional<Teardown> declared = policy::narrowed(standing).on_delete;
  std::vector<Peer> heirs = of(seen);
  // What stays for the entries of a stack that was stopped as it left is that stack's to delete.
  if (heirs.empty() && seen.observed.serves_others && leaving.origin == Origin::created) {
    heirs = look(leaving, 0, Which::leaving);
  }
  for (const Peer& peer : heirs) {
    const Record& heir = *peer.record;
    if (is_stranger(peer) || heir.type != leaving.type) continue;
    Record gift = ownership::gift_of_entries(leaving, heir, seen.observed.entries, is_part(heir));
    if (declared == Teardown::abandon) gift.entries.clear();
    ownership::add_succession(own_, leaving, !declared || declared == Teardown::remove, gift);
    ledger_.bequeath(peer.stack, std::move(gift));
  }
}

void Peers::hand_over_entries(const Seen& seen, const Record& giver) {
  for (const Peer& peer : of(seen)) {
    const Record& heir = *peer.record;
    if (is_stranger(peer) || heir.type != giver.type) continue;
    Record gift = ownership::gift_of_entries(giver, heir, seen.observed.entries, is_part(heir) && !seen.is_part);
    if (!gift.entries.empty()) ledger_.bequeath(peer.stack, std::move(gift));
  }
}

bool Peers::are_as_seen(const std::string& slot, Ledger::Ticket intent) {
  std::map<std::string, Question> asked;
  {
    const Lock lock(mutex_);
    if (const auto own = questions_.find(slot); own != questions_.end()) asked.insert(*own);
    const std::string parts = slot + "/";
    for (auto at = questions_.lower_bound(parts); at != questions_.end() && at->first.starts_with(parts); ++at)
      asked.insert(*at);
  }
  bool stands = true;
  for (auto& [name, question] : asked) {
    std::vector<Peer> now = look(question.object, intent);
    // After the ledgers, since a stack leaves its gift before it drops its record.
    if (!store_keys_of(question.object).empty() && ledger_.has_unread_gift(name, intent)) {
      fail(ErrorKind::terminal, "another stack has just handed it over to this one", "run again");
    }
    if (are_the_same(now, question.answer)) continue;
    stands = false;
    const Lock lock(mutex_);
    questions_[name].answer = std::move(now);
  }
  return stands;
}

Peers::Rival Peers::rival_for(const Record& pending, Ledger::Ticket intent, std::int64_t now) const {
  Rival rival = Rival::none;
  const auto key = std::ranges::find_if(pending.aliases, is_key_alias);
  if (key == pending.aliases.end() || pending.place.id.empty()) return rival;
  for (const Peer& peer : ledger_.peers({store_key(pending.place, *key)}, intent)) {
    const Record& other = *peer.record;
    if (other.has_pending_create() && now - other.created_at < longest_unseen_create_seconds) return Rival::makes_it;
    if (!other.uid.empty()) rival = Rival::has_it;
  }
  return rival;
}

}  // namespace graft::engine
