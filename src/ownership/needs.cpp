#include "ownership/needs.h"

#include <algorithm>

#include "core/hash_table.h"

namespace graft::ownership {
namespace {

using Texts = std::vector<std::string>;

// The leavers by each text of one member of their links.
class LeaverIndex {
 public:
  LeaverIndex(const std::vector<Leaver>& leavers, Texts Links::*member) {
    for (const Leaver& leaver : leavers) {
      for (const std::string& text : *leaver.links.*member) by_text_[text].push_back(&leaver);
    }
  }

  std::vector<const Leaver*> with_any(const Texts& texts) const {
    std::vector<const Leaver*> all;
    for (const std::string& text : texts) {
      const auto found = by_text_.find(text);
      if (found != by_text_.end()) all.insert(all.end(), found->second.begin(), found->second.end());
    }
    return all;
  }

 private:
  HashMap<std::string_view, std::vector<const Leaver*>> by_text_;
};

bool may_depend_on(const Record& record, const Record& other) {
  if (!record.parent_slot.empty() && record.parent_slot == other.parent_slot) return true;
  return std::ranges::any_of(record.depends_on, [&](const std::string& id) {
    return id == other.id || std::ranges::count(other.parents, id) != 0;
  });
}

}  // namespace

std::map<std::string, std::string> needed_by_abandoned(const std::vector<Leaver>& leavers) {
  const LeaverIndex by_name(leavers, &Links::names);
  const LeaverIndex by_id(leavers, &Links::ids);
  const LeaverIndex by_configured(leavers, &Links::configures);
  std::vector<const Leaver*> open;
  for (const Leaver& leaver : leavers) {
    if (leaver.teardown == Teardown::abandon && !leaver.record->lifecycle.only_watches()) open.push_back(&leaver);
  }

  std::map<std::string, std::string> needed;
  while (!open.empty()) {
    const Leaver& kept = *open.back();
    open.pop_back();
    // A setting that stays by itself needs its object to exist, and no more than that.
    const bool is_lone_setting = kept.teardown == Teardown::abandon && !kept.links->configures.empty();
    const auto keep = [&](const Leaver* other, std::string_view tie) {
      if (other->teardown == Teardown::abandon || other->record->lifecycle.on_delete) return;
      if (is_lone_setting && other->teardown == Teardown::release) return;
      const std::string why =
          fmt::format("{} {}, which is abandoned; delete: always would remove it", tie, kept.record->id);
      if (needed.emplace(other->record->slot, why).second) open.push_back(other);
    };
    for (const Leaver* other : by_name.with_any(kept.links->refers_to)) keep(other, "it is needed by");
    for (const Leaver* other : by_id.with_any(kept.links->mentions)) {
      if (may_depend_on(*kept.record, *other->record)) keep(other, "it is needed by");
    }
    for (const Leaver* other : by_configured.with_any(kept.links->names)) keep(other, "it configures");
  }
  return needed;
}

}  // namespace graft::ownership
