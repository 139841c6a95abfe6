#include "engine/removals.h"

#include <algorithm>

#include "policy/displaced.h"

namespace graft::engine {
namespace {

using ownership::Demand;
using ownership::Holding;
using ownership::Removal;

Removal removal_of(const Seen& seen) {
  const Subject& subject = seen.subject;
  Removal removal{subject.slot, subject.type, ownership::keys_of(seen.place, subject.type, seen.observed)};
  removal.may_change_type = std::ranges::any_of(
      seen.observed.aliases, [&](const std::string& alias) { return !alias.starts_with(alias_of(subject.type, "")); });
  return removal;
}

Holding holding_of(const Subject& subject, const Value& entries) {
  return {subject.id, subject.slot, subject.type, subject.lifecycle.only_watches() ? Value() : subject.own_fields,
          entries};
}

// Two resources take turns at this. A part is written with all its module, and the newcomer may be decided already.
void refuse_moving_key(const Holding& newcomer, const Holding& mover) {
  if (!newcomer.is_newcomer || !mover.leaves_key || !(newcomer.is_part || mover.is_part)) return;
  throw Failure(Error{.message = fmt::format("the key of {} leads to the object of {}, which is given another key",
                                             newcomer.id, mover.id),
                      .hint = fmt::format("apply the change to {} first", mover.id),
                      .scope = ErrorScope::run});
}

}  // namespace

ownership::Holders Removals::hold(const Seen& seen, const Value& entries) {
  const Subject& subject = seen.subject;
  const ownership::Keys keys = ownership::keys_of(seen.place, subject.type, seen.observed);
  ownership::Keys entry_keys;
  for (const auto& [path, alias] : seen.observed.entry_aliases.members()) {
    if (subject.entries.contains(path)) entry_keys.emplace_back(seen.place, alias.str());
  }
  Holding holding = holding_of(subject, entries);
  holding.is_part = seen.is_part;
  holding.leaves_key = seen.observed.leaves_key;
  holding.is_newcomer =
      !policy::is_recorded_object(subject.record.get(), seen.observed) && !subject.lifecycle.only_watches();
  const Lock lock(mutex_);
  if (holding.is_newcomer || holding.leaves_key) {
    for (const auto& other : holdings_.holders_of(keys, subject.slot)) {
      refuse_moving_key(holding, *other);
      refuse_moving_key(*other, holding);
    }
  }
  holdings_.hold(keys, std::move(holding));
  if (!entry_keys.empty()) holdings_.hold(entry_keys, {.id = subject.id, .slot = subject.slot, .is_entry = true});
  return holdings_.holders_of({keys.front()}, subject.slot);
}

ownership::Holders Removals::hold_address(const Subject& subject, const Place& place) {
  const ownership::Keys keys{{place, subject.address}};
  const Lock lock(mutex_);
  holdings_.hold(keys, holding_of(subject, subject.entries));
  return holdings_.holders_of(keys, subject.slot);
}

void Removals::resolve(const std::string& id) {
  const Lock lock(mutex_);
  foreseen_.resolve(id);
}

Demand Removals::ask(Removal removal, const Value& live_entries, const std::string& asker) {
  const Lock lock(mutex_);
  Demand demand = holdings_.demand_for(removal);
  if (demand.answer == Demand::Answer::nobody) demand = foreseen_.demand_for(removal);
  if (!asker.empty()) questions_[asker].push_back({std::move(removal), demand.answer, live_entries});
  return demand;
}

Demand Removals::demand_for(const Seen& seen, const std::string& asker) {
  Demand demand = ask(removal_of(seen), seen.observed.entries, asker);
  if (demand.answer == Demand::Answer::held) return demand;
  std::string stack = peers_.holder_of_object(seen);
  return stack.empty() ? demand : Demand{Demand::Answer::held, std::move(stack)};
}

void Removals::spare_wanted(const Seen& seen, const std::set<std::string>& paths, policy::EntryFacts& facts,
                            const std::string& asker, bool is_leaving) {
  const bool parts_take_all = is_leaving || !seen.is_part;  // two parts would pass a dropped entry to and fro
  Record given{.type = seen.subject.type, .salt = facts.salt};
  for (const std::string& path : paths) {
    Removal removal = removal_of(seen);
    removal.path = path;
    if (const Value* alias = seen.observed.entry_aliases.find(path))
      removal.entry_key.emplace(seen.place, alias->str());
    const bool is_wanted_here = ask(std::move(removal), facts.live, asker).answer != Demand::Answer::nobody;
    if (!is_wanted_here && peers_.holder_of_entry(seen, path, parts_take_all).empty()) continue;
    facts.spared.push_back(path);
    const auto owned = std::ranges::find(facts.owned, path, &OwnedEntry::path);
    if (is_wanted_here || owned == facts.owned.end()) continue;
    given.entries.push_back(*owned);
    facts.owned.erase(owned);
  }
  if (!asker.empty() && !given.entries.empty()) peers_.hand_over_entries(seen, given);
}

policy::EntryPlan Removals::plan_entries(const Seen& seen, policy::EntryFacts& facts, const std::string& asker) {
  const Lifecycle lifecycle = policy::narrowed(policy::standing_of(seen.subject, seen.observed));
  facts.reserved = seen.observed.reserved;
  policy::EntryPlan plan = policy::plan_entries(facts, lifecycle);
  std::set<std::string> dropped;
  for (const EntryEdit& edit : plan.edits) {
    if (!facts.declared.contains(edit.path)) dropped.insert(edit.path);
  }
  for (const OwnedEntry& entry : facts.owned) {
    if (!facts.declared.contains(entry.path)) dropped.insert(entry.path);
  }
  const std::size_t spared = facts.spared.size();
  spare_wanted(seen, dropped, facts, asker);
  return facts.spared.size() == spared ? plan : policy::plan_entries(facts, lifecycle);
}

policy::EntryPlan Removals::plan_release(const Seen& seen, const Record& record) {
  policy::EntryFacts facts{.live = seen.observed.entries, .owned = record.entries, .salt = record.salt};
  std::set<std::string> paths;
  for (const OwnedEntry& entry : record.entries) paths.insert(entry.path);
  spare_wanted(seen, paths, facts, "", true);
  return policy::plan_released_entries(facts);
}

std::string Removals::why_field_stays(const Seen& seen, const std::string& path, const Traits& traits) {
  std::string holder = peers_.holder_of_field(seen, path, !traits.writes_atomically);
  const Lock lock(mutex_);
  for (const auto& other : holdings_.holders_of(removal_of(seen).keys, seen.subject.slot)) {
    if (policy::may_declare(other->fields, path)) holder = other->id;
  }
  return holder.empty() ? holder : holder + " may declare it too";
}

std::string Removals::why_entry_stays(const Seen& seen, const std::string& path) {
  const std::string holder = peers_.holder_of_entry(seen, path, false);
  return holder.empty() ? holder : holder + " declares it too";
}

// A ledger that cannot be read is met again by the look that follows, which reports it.
bool Removals::is_held(const Record& record) const {
  bool has_peers = true;
  Diagnostics().attempt({}, [&] { has_peers = peers_.holds(record); });
  if (has_peers) return true;
  const Lock lock(mutex_);
  return !holdings_.holders_of({{record.place, alias_of(record.type, record.uid)}}, record.slot).empty();
}

bool Removals::put_off(const std::string& asker) {
  const Lock lock(mutex_);
  if (is_complete_ || asker.empty()) return false;
  put_off_.insert(asker);
  return true;
}

bool Removals::has_asked(const std::string& asker) const {
  const Lock lock(mutex_);
  return questions_.contains(asker);
}

std::set<std::string> Removals::complete(const std::vector<ownership::Doubt>& failed) {
  const Lock lock(mutex_);
  foreseen_ = {};
  for (const ownership::Doubt& doubt : failed) holdings_.doubt(doubt);
  is_complete_ = true;
  std::set<std::string> askers = std::move(put_off_);
  for (const auto& [asker, questions] : questions_) {
    for (const Question& question : questions) {
      const bool was_held = question.answer == Demand::Answer::held;
      const bool has_changed = holdings_.demand_for(question.removal).answer != question.answer;
      if (has_changed && (!was_held || failed.empty())) askers.insert(asker);
    }
  }
  return askers;
}

void Removals::bequeath(const ownership::Keys& keys, const Record& from, const Value& live_entries, bool with_origin) {
  const Lock lock(mutex_);
  for (const auto& holder : holdings_.holders_of(keys, from.slot)) {
    const RecordBook::Shared current = records_.find(holder->slot);
    if (!current || holder->is_entry || holder->type != from.type) continue;
    Record heir = *current;
    if (std::exchange(with_origin, false) && from.origin != Origin::adopted && heir.origin == Origin::adopted) {
      heir.origin = from.origin;
      heir.created_at = from.created_at;
    }
    accept_gift({.uid = heir.uid, .predecessors = from.predecessors, .fields = from.fields}, heir);
    policy::inherit_entries(from, live_entries, holder->entries, heir);
    std::erase_if(heir.claims, [&](const Claim& claim) {
      return claim.alias.empty() && std::ranges::count(heir.entries, claim.path, &OwnedEntry::path) != 0;
    });
    records_.put(std::make_shared<const Record>(std::move(heir)));
  }
}

void Removals::hand_over(const Seen& seen, const Record& leaving) {
  peers_.hand_over(seen, leaving);
  Handover handover{removal_of(seen).keys, leaving, seen.observed.entries};
  bequeath(handover.keys, leaving, handover.live_entries, true);
  const Lock lock(mutex_);
  if (!leaving.parent_slot.empty()) handovers_.push_back(std::move(handover));
}

void Removals::settle_handovers() {
  std::vector<Question> held;
  std::vector<Handover> handovers;
  {
    const Lock lock(mutex_);
    handovers.swap(handovers_);
    for (const auto& [asker, questions] : questions_) {
      for (const Question& question : questions) {
        if (question.removal.path.empty()) continue;
        if (holdings_.demand_for(question.removal).answer == Demand::Answer::held) held.push_back(question);
      }
    }
  }
  for (const Handover& each : handovers) bequeath(each.keys, each.from, each.live_entries, true);
  for (const Question& question : held) {
    const RecordBook::Shared current = records_.find(question.removal.slot);
    if (!current) continue;
    const auto is_it = [&](const OwnedEntry& entry) { return entry.path == question.removal.path; };
    Record giver = *current;
    std::erase_if(giver.entries, std::not_fn(is_it));
    bequeath(question.removal.keys, giver, question.live_entries, false);
    giver = *current;
    std::erase_if(giver.entries, is_it);
    records_.put(std::make_shared<const Record>(std::move(giver)));
  }
}

ownership::Holdings Removals::foresight(const std::vector<ownership::Doubt>& unresolved) const {
  const Lock lock(mutex_);
  ownership::Holdings foreseen;
  for (const auto& [asker, questions] : questions_) {
    for (const Question& question : questions) foreseen.learn(holdings_, question.removal);
  }
  if (questions_.empty()) return foreseen;
  for (const ownership::Doubt& doubt : unresolved) foreseen.doubt(doubt);
  return foreseen;
}

}  // namespace graft::engine
