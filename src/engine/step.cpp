#include "engine/step.h"

#include "core/encoding.h"

namespace graft::engine {

Record next_record(const Seen& seen, const Lineage& lineage) {
  const Subject& subject = seen.subject;
  const Record* old = subject.record.get();
  const bool continues = policy::is_recorded_object(old, seen.observed);
  Record record = continues ? *old : Record{.salt = old != nullptr ? old->salt : random_hex(16)};
  if (old != nullptr && (old->has_pending_create() || subject.parts != nullptr)) record.memo = old->memo;
  record.slot = subject.slot;
  record.id = subject.id;
  record.parents = lineage.parents;
  record.row = lineage.row;
  record.depends_on = lineage.depends_on;
  record.kind = subject.kind;
  record.type = subject.type;
  record.target = subject.target;
  record.place = seen.place;
  if (!subject.address.empty()) record.address = subject.address;
  record.uid = seen.observed.uid;
  record.label = seen.observed.label.empty() ? subject.label : seen.observed.label;
  record.origin = policy::standing_of(subject, seen.observed).origin;
  record.lifecycle = subject.lifecycle;
  record.holds_data = subject.holds_data;
  record.intent.reset();
  return record;
}

}  // namespace graft::engine
