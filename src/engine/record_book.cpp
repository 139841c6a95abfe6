#include "engine/record_book.h"

#include <algorithm>

namespace graft::engine {
namespace {

bool is_same_sort(const Record& record, const Subject& subject) {
  return record.kind == subject.kind && record.type == subject.type;
}

}  // namespace

void check_place(const Record& record, const Place& place, const StackName& stack) {
  if (record.place.id.empty() || place.id.empty() || record.place.id == place.id) return;
  const auto describe = [&](const Place& each) {
    return record.place.label == place.label ? fmt::format("{} ({})", each.label, each.id) : each.label;
  };
  throw Failure(Error{
      .message = fmt::format("the ledger has {} in {}, but its target now leads to {}", record.id,
                             describe(record.place), describe(place)),
      .hint = fmt::format("correct the context or the credentials; if the move is meant, `graft forget --stack {} {}` "
                          "drops the record and touches nothing else",
                          stack.name, record.parent_slot.empty() ? record.id : record.parents.back()),
      .scope = ErrorScope::run});
}

RecordBook::RecordBook(Ledger& ledger, const std::map<ResourceKind, Traits>& traits)
    : ledger_(ledger), traits_(traits), initial_(ledger.records()) {
  by_slot_.reserve(initial_.size());
  by_id_.reserve(initial_.size());
  by_address_.reserve(initial_.size());
  taken_.reserve(initial_.size());
  declared_.reserve(initial_.size());
  // Backwards, so that of two records that fit equally well, the one with the later slot is taken.
  for (std::size_t left = initial_.size(); left > 0; --left) {
    const Shared& record = initial_[left - 1];
    by_slot_.emplace(record->slot, record);
    if (!record->parent_slot.empty()) {
      part_slots_[record->parent_slot].insert(record->slot);
      continue;
    }
    by_id_[record->id].push_back(&record);
    if (traits_.at(record->kind).identity != Traits::Identity::uid) {
      by_address_[record->address].push_back(&record);
    } else if (!record->uid.empty()) {
      by_uid_[record->uid].push_back(&record);
    }
  }
}

const RecordBook::Matches& RecordBook::matches_in(const Index& index, std::string_view key) {
  static const Matches none;
  const auto found = index.find(key);
  return found == index.end() ? none : found->second;
}

void RecordBook::declare(const std::string& id, const std::string& address) {
  const Lock lock(mutex_);
  if (!initial_.empty()) declared_[id] = address;
}

void RecordBook::withdraw(const std::string& id) {
  const Lock lock(mutex_);
  declared_.erase(id);
}

bool RecordBook::still_applies(const Record& record, const std::string& address) const {
  if (address.empty() || record.address.empty() || address == record.address) return true;
  const Traits::Identity identity = traits_.at(record.kind).identity;
  return identity == Traits::Identity::record ||
         (identity == Traits::Identity::uid && record.origin != Origin::adopted);
}

bool RecordBook::is_free(const Record& record) const { return !taken_.contains(record.slot); }

// A parent that is still declared may not have been expanded yet.
bool RecordBook::has_left(const Record& record) const {
  const auto own = declared_.find(record.id);
  if (!is_free(record) || (own != declared_.end() && still_applies(record, own->second))) return false;
  for (const std::string& id : record.parents) {
    if (declared_.contains(id)) return false;
  }
  return true;
}

void RecordBook::take(const Shared& record, Subject& subject) {
  taken_.insert(record->slot);
  subject.slot = record->slot;
  subject.record = record;
}

void RecordBook::assign(Subject& subject, const Place& place) {
  const Lock lock(mutex_);
  Shared best;
  for (const Shared* each : matches_in(by_id_, subject.id)) {
    const Record& record = **each;
    if (!is_free(record) || record.kind != subject.kind) continue;
    if (provider_of(record.type) == provider_of(subject.type)) check_place(record, place, subject.stack);
    if (!is_same_sort(record, subject) || !still_applies(record, subject.address)) continue;
    if (!best || best->is_superseded || (record.address == subject.address && !record.is_superseded)) best = *each;
  }
  if (best) return take(best, subject);
  for (const Shared* each : matches_in(by_address_, subject.address)) {
    const Record& record = **each;
    if (is_same_sort(record, subject) && record.place.id == place.id && has_left(record)) return take(*each, subject);
  }
  take_new_slot(subject);
}

void RecordBook::set_aside(Subject& subject) {
  const Lock lock(mutex_);
  const std::string old_slot = subject.slot;
  subject.record = nullptr;
  take_new_slot(subject);
  taken_.erase(old_slot);
}

bool RecordBook::is_declared(const std::string& id) const {
  const Lock lock(mutex_);
  return declared_.contains(id);
}

void RecordBook::take_new_slot(Subject& subject) {
  subject.slot = subject.id;
  for (int number = 2; by_slot_.contains(subject.slot) || taken_.contains(subject.slot); ++number) {
    subject.slot = fmt::format("{}~{}", subject.id, number);
  }
  taken_.insert(subject.slot);
}

void RecordBook::assign_renamed(Subject& subject, const Place& place, const std::string& uid) {
  const Lock lock(mutex_);
  for (const Shared* each : matches_in(by_uid_, uid)) {
    const Record& record = **each;
    const bool is_own = record.id == subject.id && is_free(record);
    if (is_same_sort(record, subject) && record.place.id == place.id && (is_own || has_left(record))) {
      return take(*each, subject);
    }
  }
}

RecordBook::Shared RecordBook::of_another(const Subject& subject, const Place& place, const std::string& uid) const {
  const Lock lock(mutex_);
  for (const Shared* each : matches_in(by_uid_, uid)) {
    const Record& record = **each;
    if (record.slot == subject.slot || record.id == subject.id || record.lifecycle.only_watches()) continue;
    if (is_same_sort(record, subject) && record.place.id == place.id && !has_left(record)) return *each;
  }
  return nullptr;
}

void RecordBook::reserve(const std::string& id) {
  const Lock lock(mutex_);
  reserved_.insert(id);
}

RecordBook::Shared RecordBook::find(const std::string& slot) const {
  const Lock lock(mutex_);
  const auto found = by_slot_.find(slot);
  return found == by_slot_.end() ? nullptr : found->second;
}

std::map<std::string, RecordBook::Shared> RecordBook::parts_of(const std::string& slot) const {
  const Lock lock(mutex_);
  std::map<std::string, Shared> parts;
  const auto slots = part_slots_.find(slot);
  if (slots == part_slots_.end()) return parts;
  for (const std::string& part : slots->second) {
    if (const Shared& record = by_slot_.at(part)) parts.emplace(record->address, record);
  }
  return parts;
}

Ledger::Ticket RecordBook::put(Shared record) {
  const Lock lock(mutex_);
  Shared& held = by_slot_[record->slot];
  if (held && *held == *record) return last_ticket_;
  if (!record->parent_slot.empty()) part_slots_[record->parent_slot].insert(record->slot);
  held = std::move(record);
  return last_ticket_ = ledger_.put(held);
}

// The parts go first, so that no commit leaves one without its parent.
void RecordBook::erase(const std::string& slot) {
  for (const auto& [address, part] : parts_of(slot)) erase(part->slot);
  const Lock lock(mutex_);
  const auto found = by_slot_.find(slot);
  if (found != by_slot_.end() && std::exchange(found->second, nullptr)) last_ticket_ = ledger_.erase(slot);
}

std::vector<RecordBook::Shared> RecordBook::left_over() const {
  const Lock lock(mutex_);
  std::vector<Shared> left;
  for (const Shared& record : initial_) {
    if (!record->parent_slot.empty() || !is_free(*record) || reserved_.contains(record->id)) continue;
    bool has_reserved_parent = false;
    for (const std::string& id : record->parents) has_reserved_parent |= reserved_.contains(id);
    if (!has_reserved_parent) left.push_back(record);
  }
  return left;
}

}  // namespace graft::engine
