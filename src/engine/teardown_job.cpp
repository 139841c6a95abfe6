#include "engine/teardown_job.h"

#include "engine/run.h"

namespace graft::engine {
namespace {

Subject subject_of(const RecordBook::Shared& record, const StackName& stack) {
  return {.stack = stack,
          .id = record->id,
          .slot = record->slot,
          .kind = record->kind,
          .type = record->type,
          .target = record->target,
          .lifecycle = record->lifecycle,
          .record = record,
          .address = record->address,
          .label = record->label,
          .holds_data = record->holds_data};
}

}  // namespace

void Deletions::add(const std::string& uid) {
  const std::lock_guard lock(mutex_);
  uids_.insert(uid);
}

bool Deletions::contains(const std::string& uid) const {
  const std::lock_guard lock(mutex_);
  return uids_.contains(uid);
}

TeardownJob::TeardownJob(Run& run, const RecordBook::Shared& record, std::string row_id, Deletions& deletions)
    : Job(run, subject_of(record, run.stack)), deletions_(deletions) {
  row_.id = std::move(row_id);
  if (record->kind == ResourceKind::module && run.records.has_keepers()) {
    subject_.keeper_of = [&run](const ModulePart& part) { return run.records.keeper_of(part); };
  }
  reported_as_ = record->row.empty() ? row_.id : record->row;
}

bool TeardownJob::abandon_unseen() {
  const Record& record = *subject_.record;
  if (record.kind == ResourceKind::module && record.lifecycle.on_delete != Teardown::abandon) return false;
  const policy::TeardownChoice choice = policy::teardown_for({record.lifecycle, record.origin, record.holds_data});
  if (choice.teardown != Teardown::abandon || !run_.records.occupants_of(record).empty()) return false;
  describe({Action::abandon, choice.reason}, {});
  forget_record();
  return true;
}

void TeardownJob::prepare_subject() { check_place(*subject_.record, connection_->place(), run_.stack); }

void TeardownJob::decide() {
  if (removing_) return await_removal();
  Write write{.record = *subject_.record};
  std::vector<RecordBook::Occupant> heirs;
  if (policy::is_recorded_object(subject_.record.get(), observed_)) {
    write.record.uid = observed_.uid;
    write.record.intent.reset();
    heirs = run_.records.occupants_of(write.record);
    hand_over(heirs);
    if (const std::string module = run_.records.module_holding(write.record); !module.empty()) {
      describe({Action::abandon, module + " still names it"}, {});
      return drop_record();
    }
  }
  const std::string kept_by =
      heirs.empty() ? run_.claims.claimant_of(observed_, connection_->place()) : heirs.front().id;
  const policy::Decision decision = policy::decide_teardown(subject_, observed_, kept_by);
  if (!decision.operation) {
    if (!has_written_) describe(decision, {});
    return drop_record();
  }

  write.operation = *decision.operation;
  describe(decision, {});
  if (write.operation == Operation::release) {
    policy::EntryFacts facts{.live = observed_.entries, .owned = write.record.entries, .salt = write.record.salt};
    for (const RecordBook::Occupant& heir : heirs) {
      for (const Member& entry : heir.declared_entries.members()) facts.declared_elsewhere.set(entry.key, entry.value);
    }
    run_.claims.add_taken_entries(subject_, observed_, connection_->place(), facts.declared_elsewhere);
    write.entries = policy::plan_released_entries(facts);
  } else if (observed_.terminating) {
    deletions_.add(observed_.uid);
    row_.reason = "it is being deleted";
    return run_.options.write ? await_removal() : drop_record();
  }
  write.entries.during = write.record.entries;
  write.preview = connection_->backend().preview(change_for(write.operation, write.entries.edits, write.record.salt));
  if (write.preview.memo) write.record.memo = *write.preview.memo;
  if (write.operation == Operation::remove) deletions_.add(observed_.uid);
  describe(subject_.kind == ResourceKind::module ? policy::by_module_parts(decision, write.preview) : decision, write);
  if (run_.options.write) return send(std::move(write));
  drop_record();
}

// The object stays in the stack under another id, and keeps its origin and the values to restore.
void TeardownJob::hand_over(const std::vector<RecordBook::Occupant>& heirs) {
  const Record& leaving = *subject_.record;
  for (const RecordBook::Occupant& occupant : heirs) {
    const RecordBook::Shared current = run_.records.find(occupant.slot);
    if (!current) continue;
    Record heir = *current;
    if (leaving.origin == Origin::created && &occupant == heirs.data()) {
      heir.origin = Origin::created;
      heir.created_at = leaving.created_at;
    }
    policy::inherit_entries(leaving, observed_.entries, occupant.declared_entries, heir);
    run_.records.put(std::make_shared<const Record>(std::move(heir)));
  }
}

void TeardownJob::on_written(Write write, Written written) {
  if (write.operation == Operation::release) return drop_record();
  observed_ = std::move(written.observed);
  await_removal();
}

void TeardownJob::await_removal() {
  removing_ = true;
  if (observed_.presence != Presence::present || observed_.uid != row_.uid) return drop_record();
  wait_for(fmt::format("{} to go{}{}", row_.label, observed_.unready.empty() ? "" : ": ", observed_.unready));
}

void TeardownJob::drop_record() {
  row_.waiting_for.clear();
  forget_record();
  finish();
}

}  // namespace graft::engine
