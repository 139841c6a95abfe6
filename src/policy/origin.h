#pragma once

// Whose an object is. Only these functions give the origin `created`.

#include "model/backend.h"
#include "policy/gate.h"

namespace graft::policy {

// Whether the observed object is the one that the record speaks of, and not a namesake that someone made since.
bool is_recorded_object(const Record* record, const Observation& observed);
// Whether it is what a create made that has not been seen to its end.
bool is_unfinished(const Record* record, const Observation& observed);

Origin origin_before_create(const Absent& absent);  // what is journalled with the intent
Origin origin_after_create(Origin journalled, Evidence evidence);

// Origin is the record's for as long as the object is the recorded one. Anything else is adopted.
Standing standing_of(const Subject& subject, const Observation& observed);

}  // namespace graft::policy
