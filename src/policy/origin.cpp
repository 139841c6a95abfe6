#include "policy/origin.h"

namespace graft::policy {

bool is_unfinished(const Record* record, const Observation& observed) {
  return record != nullptr && observed.presence == Presence::present && record->has_pending_create() &&
         observed.matches_intent;
}

bool is_recorded_object(const Record* record, const Observation& observed) {
  if (record == nullptr || observed.presence != Presence::present) return false;
  return record->uid == observed.uid || is_unfinished(record, observed);
}

Origin origin_before_create(const Absent& absent) { return absent.is_shown() ? Origin::created : Origin::unproven; }

Origin origin_after_create(Origin journalled, Evidence evidence) {
  if (evidence == Evidence::none) return journalled;
  return evidence == Evidence::assigned_id ? Origin::created : Origin::unproven;
}

Standing standing_of(const Subject& subject, const Observation& observed) {
  const Record* record = subject.record.get();
  Origin origin = is_recorded_object(record, observed) ? record->origin : Origin::adopted;
  if (is_unfinished(record, observed)) origin = origin_after_create(origin, observed.evidence);
  return {.lifecycle = subject.lifecycle,
          .origin = origin,
          .holds_data = subject.holds_data,
          .existed = record != nullptr && !record->uid.empty(),
          .overrides = observed.overrides};
}

}  // namespace graft::policy
