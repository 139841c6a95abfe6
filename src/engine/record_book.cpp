#include "engine/record_book.h"

#include <algorithm>

namespace graft::engine {
namespace {

bool is_same_sort(const Record& record, const Subject& subject) {
  return record.kind == subject.kind && record.type == subject.type;
}

// A new address means another object, unless graft created a cloud resource, which is then to be replaced.
bool still_applies(const Record& record, const std::string& address) {
  if (address.empty() || record.address.empty() || address == record.address) return true;
  return record.kind == ResourceKind::module ||
         (record.kind == ResourceKind::provider && record.origin == Origin::created);
}

std::string physical_key(const Record& record) {
  return fmt::format("{}\n{}\n{}", record.uid, record.type, record.place.id);
}

std::string physical_key(const ModulePart& part) {
  return physical_key(Record{.type = part.type, .place = {part.place_id}, .uid = part.uid});
}

}  // namespace

void check_place(const Record& record, const Place& place, const StackName& stack) {
  if (record.place.id.empty() || place.id.empty() || record.place.id == place.id) return;
  const auto describe = [&](const Place& each) {
    return record.place.label == place.label ? fmt::format("{} ({})", each.label, each.id) : each.label;
  };
  fail(ErrorKind::input,
       fmt::format("the ledger has {} in {}, but its target now leads to {}", record.id, describe(record.place),
                   describe(place)),
       fmt::format("correct the context or the credentials; if the move is meant, `graft forget --stack {} {}` drops "
                   "the record and touches nothing else",
                   stack.name, record.id));
}

RecordBook::RecordBook(Ledger& ledger, bool writes_through)
    : ledger_(ledger), writes_through_(writes_through), initial_(ledger.records()) {
  by_slot_.reserve(initial_.size());
  by_id_.reserve(initial_.size());
  by_address_.reserve(initial_.size());
  claimed_.reserve(initial_.size());
  declared_.reserve(initial_.size());
  occupants_.reserve(initial_.size());
  // Backwards, so that of two records that fit equally well, the one with the later slot is taken.
  for (std::size_t left = initial_.size(); left > 0; --left) {
    const Shared& record = initial_[left - 1];
    by_slot_.emplace(record->slot, record);
    by_id_[record->id].push_back(&record);
    if (record->kind != ResourceKind::provider) by_address_[record->address].push_back(&record);
    if (record->kind == ResourceKind::provider && !record->uid.empty()) by_uid_[record->uid].push_back(&record);
  }
}

const RecordBook::Matches& RecordBook::matches_in(const Index& index, std::string_view key) {
  static const Matches none;
  const auto found = index.find(key);
  return found == index.end() ? none : found->second;
}

void RecordBook::declare(const std::string& id, const std::string& address) {
  const std::lock_guard lock(mutex_);
  if (!initial_.empty()) declared_[id] = address;
}

void RecordBook::withdraw(const std::string& id) {
  const std::lock_guard lock(mutex_);
  declared_.erase(id);
}

bool RecordBook::is_free(const Record& record) const { return !claimed_.contains(record.slot); }

// A parent that is still declared may not have named its parts yet.
bool RecordBook::has_left(const Record& record) const {
  const auto own = declared_.find(record.id);
  if (!is_free(record) || (own != declared_.end() && still_applies(record, own->second))) return false;
  return std::none_of(record.parents.begin(), record.parents.end(),
                      [&](const std::string& id) { return declared_.contains(id); });
}

void RecordBook::take(const Shared& record, Subject& subject) {
  claimed_.insert(record->slot);
  subject.slot = record->slot;
  subject.record = record;
}

void RecordBook::assign_new_slot(Subject& subject) {
  subject.slot = subject.id;
  for (int number = 2; by_slot_.contains(subject.slot) || claimed_.contains(subject.slot); ++number) {
    subject.slot = fmt::format("{}~{}", subject.id, number);
  }
  claimed_.insert(subject.slot);
}

void RecordBook::claim(Subject& subject, const Place& place) {
  const std::lock_guard lock(mutex_);
  Shared best;
  for (const Shared* each : matches_in(by_id_, subject.id)) {
    const Record& record = **each;
    if (!is_free(record) || record.kind != subject.kind) continue;
    if (provider_of(record.type) == provider_of(subject.type)) check_place(record, place, subject.stack);
    if (!is_same_sort(record, subject) || !still_applies(record, subject.address)) continue;
    if (!best || record.address == subject.address) best = *each;
  }
  if (best) return take(best, subject);
  for (const Shared* each : matches_in(by_address_, subject.address)) {
    const Record& record = **each;
    if (is_same_sort(record, subject) && record.place.id == place.id && has_left(record)) return take(*each, subject);
  }
  assign_new_slot(subject);
}

void RecordBook::claim_renamed(Subject& subject, const Place& place, const std::string& uid) {
  const std::lock_guard lock(mutex_);
  for (const Shared* each : matches_in(by_uid_, uid)) {
    const Record& record = **each;
    const bool is_own = record.id == subject.id && is_free(record);
    if (is_same_sort(record, subject) && record.place.id == place.id && (is_own || has_left(record))) {
      return take(*each, subject);
    }
  }
}

void RecordBook::hold(const std::string& id) {
  const std::lock_guard lock(mutex_);
  held_.insert(id);
}

std::string RecordBook::occupy(const Record& record, const Value& declared_entries) {
  const std::lock_guard lock(mutex_);
  std::vector<Occupant>& occupants = occupants_[physical_key(record)];
  std::erase_if(occupants, [&](const Occupant& occupant) { return occupant.slot == record.slot; });
  occupants.push_back({record.slot, record.id, declared_entries});
  if (!parts_.empty()) refuse_if_doomed(physical_key(record));
  return occupants.size() > 1 ? occupants.front().id : "";
}

std::vector<RecordBook::Occupant> RecordBook::occupants_of(const Record& record) const {
  const std::lock_guard lock(mutex_);
  const auto found = occupants_.find(physical_key(record));
  return found == occupants_.end() ? std::vector<Occupant>() : found->second;
}

std::string RecordBook::keeper_at(const std::string& key) const {
  if (const auto found = occupants_.find(key); found != occupants_.end()) return found->second.front().id;
  const auto modules = parts_.find(key);
  if (modules == parts_.end()) return {};
  const auto found = std::find_if(modules->second.begin(), modules->second.end(),
                                  [&](const auto& each) { return !each.second.doomed; });
  return found == modules->second.end() ? "" : found->first;
}

void RecordBook::refuse_if_doomed(const std::string& key) const {
  const auto modules = parts_.find(key);
  if (modules == parts_.end()) return;
  for (const auto& [id, part] : modules->second) {
    const std::string keeper = part.doomed ? keeper_at(key) : "";
    if (keeper.empty()) continue;
    fail(ErrorKind::input, fmt::format("{} would delete {}, and {} names that object", id, part.address, keeper),
         "a `removed` block with destroy = false makes the module let go of it");
  }
}

void RecordBook::occupy_parts(const std::string& id, const std::vector<ModulePart>& parts) {
  const std::lock_guard lock(mutex_);
  for (const ModulePart& part : parts) {
    parts_[physical_key(part)][id] = part;
    refuse_if_doomed(physical_key(part));
  }
}

std::string RecordBook::module_holding(const Record& record) const {
  const std::lock_guard lock(mutex_);
  const std::string key = physical_key(record);
  return occupants_.contains(key) ? "" : keeper_at(key);
}

std::string RecordBook::keeper_of(const ModulePart& part) const {
  const std::lock_guard lock(mutex_);
  return keeper_at(physical_key(part));
}

bool RecordBook::has_keepers() const {
  const std::lock_guard lock(mutex_);
  return !occupants_.empty() || !parts_.empty();
}

std::map<std::string, std::string> RecordBook::doomed_parts() const {
  const std::lock_guard lock(mutex_);
  std::map<std::string, std::string> doomed;
  for (const auto& [key, modules] : parts_) {
    for (const auto& [id, part] : modules) {
      if (!part.doomed) continue;
      std::string& first = doomed.emplace(id, part.address).first->second;
      first = std::min(first, part.address);
    }
  }
  return doomed;
}

RecordBook::Shared RecordBook::find(const std::string& slot) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_slot_.find(slot);
  return found == by_slot_.end() ? nullptr : found->second;
}

Ledger::Ticket RecordBook::put(Shared record) {
  const std::lock_guard lock(mutex_);
  Shared& held = by_slot_[record->slot];
  if (!held || *held != *record) {
    changed_.insert(record->slot);
    held = std::move(record);
  }
  return writes_through_ ? ledger_.put(held) : 0;
}

Ledger::Ticket RecordBook::erase(const std::string& slot) {
  const std::lock_guard lock(mutex_);
  if (const auto found = by_slot_.find(slot); found != by_slot_.end() && found->second) {
    changed_.insert(slot);
    found->second = nullptr;
  }
  return writes_through_ ? ledger_.erase(slot) : 0;
}

std::vector<RecordBook::Shared> RecordBook::unclaimed() const {
  const std::lock_guard lock(mutex_);
  const auto is_held = [&](const std::string& id) { return held_.contains(id); };
  std::vector<Shared> left;
  for (const Shared& record : initial_) {
    if (is_free(*record) && !is_held(record->id) &&
        std::none_of(record->parents.begin(), record->parents.end(), is_held)) {
      left.push_back(record);
    }
  }
  return left;
}

bool RecordBook::differs_from_ledger() const {
  const std::lock_guard lock(mutex_);
  return !changed_.empty();
}

void RecordBook::write_back() {
  const std::lock_guard lock(mutex_);
  for (const std::string& slot : changed_) {
    if (const Shared& record = by_slot_.at(slot)) {
      ledger_.put(record);
    } else {
      ledger_.erase(slot);
    }
  }
}

}  // namespace graft::engine
