#include "backends/provider/claims.h"

#include "backends/provider/observer.h"
#include "core/path.h"

namespace graft::provider {
namespace {

Names claims_of_object(const Sighting& sighting) {
  const Reader& reader = sighting.reader;
  Names claims;
  for (const Search& search : reader.type().entry().claims) {
    for (const Value& claim : reader.cloud().search(search, sighting.object.meaning, reader.region())) {
      claims.push_back(claim.str());
    }
  }
  return claims;
}

// "sg-0a1 ingress tcp 22 22 10.0.0.0/8"
Names claims_of_entries(const Sighting& sighting, const Subject& subject) {
  const std::string& holder = sighting.object.state()["id"].str();
  Names claims;
  for (const Member& entry : subject.entries.members()) {
    const Path path = Path::parse(entry.key);
    const auto& field = std::get<std::string>(path.steps().front());
    if (sighting.reader.type().collection(field) == nullptr) continue;
    std::string member = std::get<std::string>(path.steps().back());
    if (entry.value.is_map() && entry.value["self"].is_true())
      member.replace(member.rfind(' ') + 1, member.size(), holder);
    claims.push_back(fmt::format("{} {} {}", holder, field, member));
  }
  return claims;
}

}  // namespace

void Claims::settle(const Subject& subject, Observation& observed) {
  if (observed.presence != Presence::present) return;
  const auto& sighting = std::any_cast<const Sighting&>(observed.detail);
  const Names own = claims_of_object(sighting);
  const std::lock_guard lock(mutex_);
  if (subject.body.is_null()) {
    for (const std::string& claim : own) {
      if (const auto found = claimants_.find(claim); found != claimants_.end()) observed.kept_by = found->second;
    }
    return;
  }
  for (const Names& claims : {own, claims_of_entries(sighting, subject)}) {
    for (const std::string& claim : claims) claimants_.emplace(claim, subject.id);
  }
}

}  // namespace graft::provider
