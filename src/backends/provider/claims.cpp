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
void add_entry_claim(const Sighting& sighting, const std::string& entry_path, const Value& value, Value& claims) {
  const Path path = Path::parse(entry_path);
  const auto& field = std::get<std::string>(path.steps().front());
  if (sighting.reader.type().collection(field) == nullptr) return;
  const std::string& holder = sighting.object.state()["id"].str();
  std::string member = std::get<std::string>(path.steps().back());
  if (value["self"].is_true()) member.replace(member.rfind(' ') + 1, member.size(), holder);
  claims.set(entry_path, fmt::format("{} {} {}", holder, field, member));
}

}  // namespace

void name_claims(const Subject& subject, Observation& observed) {
  if (observed.presence != Presence::present) return;
  const auto& sighting = std::any_cast<const Sighting&>(observed.detail);
  observed.claims = claims_of_object(sighting);
  for (const auto& [path, value] : subject.entries.members())
    add_entry_claim(sighting, path, value, observed.entry_claims);
  if (!subject.record) return;
  for (const OwnedEntry& owned : subject.record->entries) {
    if (const Value* live = observed.entries.find(owned.path))
      add_entry_claim(sighting, owned.path, *live, observed.entry_claims);
  }
}

}  // namespace graft::provider
