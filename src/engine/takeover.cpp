#include "engine/takeover.h"

#include "policy/gate.h"

namespace graft::engine {

Takeover decide_takeover(const Seen& seen, Removals& removals, policy::EntryFacts& facts) {
  const Subject& subject = seen.subject;
  if (!subject.lifecycle.takeover || subject.lifecycle.only_watches() || subject.parts != nullptr) return {};
  const auto refused = [](const std::string& why) { return Takeover{false, "it is not taken over: " + why}; };
  if (!policy::narrowed(policy::standing_of(subject, seen.observed)).takeover) {
    return refused("a break-glass key on the live object forbids it");
  }
  // What this declaration leaves out may be another's, which has not had to write it.
  if (subject.lifecycle.only_contributes()) return refused("a contributor declares only a part");
  const ownership::Demand demand = removals.demand_for(seen, subject.id);
  if (demand.answer == ownership::Demand::Answer::held) return refused(demand.by + " names it too");
  for (OwnedEntry& entry : facts.owned) {
    if (!facts.declared.contains(entry.path) && facts.spared.empty() && facts.live.contains(entry.path))
      entry.displaced.reset();
  }
  return {true};
}

}  // namespace graft::engine
