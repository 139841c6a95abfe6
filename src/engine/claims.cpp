#include "engine/claims.h"

namespace graft::engine {
namespace {

std::string claim_in(const Place& place, const std::string& claim) { return place.id + "\n" + claim; }

}  // namespace

void Claims::add(const Subject& subject, const Observation& observed, const Place& place) {
  const auto add_one = [&](const std::string& claim) {
    const std::string key = claim_in(place, claim);
    const std::lock_guard lock(mutex_);
    claimants_.emplace(key, subject.id);
    if (let_go_.contains(key) && handed_over_.insert(key).second) missed_any_ = true;
  };
  for (const std::string& claim : observed.claims) add_one(claim);
  for (const auto& [path, claim] : observed.entry_claims.members()) {
    if (subject.entries.contains(path)) add_one(claim.str());
  }
}

std::string Claims::claimant_of(const Observation& observed, const Place& place) const {
  const std::lock_guard lock(mutex_);
  for (const std::string& claim : observed.claims) {
    if (const auto found = claimants_.find(claim_in(place, claim)); found != claimants_.end()) return found->second;
  }
  return {};
}

void Claims::add_taken_entries(const Subject& subject, const Observation& observed, const Place& place,
                               Value& entries) {
  for (const auto& [path, claim] : observed.entry_claims.members()) {
    if (subject.entries.contains(path)) continue;
    const std::string key = claim_in(place, claim.str());
    const std::lock_guard lock(mutex_);
    if (claimants_.contains(key)) handed_over_.insert(key);
    if (handed_over_.contains(key)) {
      entries.set(path, observed.entries[path]);
    } else {
      let_go_.insert(key);
    }
  }
}

std::set<std::string> Claims::handed_over() const {
  const std::lock_guard lock(mutex_);
  return handed_over_;
}

bool Claims::missed_any() const {
  const std::lock_guard lock(mutex_);
  return missed_any_;
}

}  // namespace graft::engine
