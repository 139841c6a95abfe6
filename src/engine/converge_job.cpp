#include "engine/converge_job.h"

#include <utility>

#include "core/encoding.h"
#include "engine/run.h"

namespace graft::engine {

ConvergeJob::ConvergeJob(Run& run, Subject subject, Lineage lineage, Readiness readiness)
    : Job(run, std::move(subject)), lineage_(std::move(lineage)), readiness_(std::move(readiness)) {}

void ConvergeJob::prepare_subject() {
  connection_->backend().prepare(subject_);
  row_.label = subject_.label;
  run_.records.declare(subject_.id, subject_.address);
}

bool ConvergeJob::take_turn() {
  if (claimed_ || subject_.kind == ResourceKind::terraform_state) return true;
  run_.records.claim(subject_, connection_->place());
  claimed_ = true;
  if (subject_.address.empty() || subject_.kind == ResourceKind::module) return true;
  turn_key_ = connection_->place().id + "\n" + subject_.address;
  // An address lacks the parts of a key that can change, such as the Name tags that tell a VPC's route tables apart.
  if (subject_.kind == ResourceKind::provider && !subject_.address_is_whole) turn_key_ += "\n" + subject_.label;
  const bool at_once = run_.siblings.join(turn_key_, subject_, [this] {
    has_turn_ = true;
    observe_again();
  });
  if (at_once) has_turn_ = true;
  return at_once;
}

void ConvergeJob::leave_turn() {
  if (std::exchange(has_turn_, false)) run_.siblings.pass_turn(turn_key_);
}

// What an earlier resource has yet to make, such as a cluster, a role or a Secret, cannot be read while planning.
bool ConvergeJob::excuses(const Error& error) {
  if (!subject_.awaits_dependency || error.kind == ErrorKind::input || claimed_) return false;
  row_.notes.push_back(scrubbed(error.message));
  defer("it can be read only after what it depends on is written");
  return true;
}

void ConvergeJob::defer(std::string reason) {
  run_.records.hold(subject_.id);
  row_.action = subject_.kind == ResourceKind::terraform_state ? Action::observe : Action::wait;
  row_.reason = std::move(reason);
  row_.deferred = true;
  value_ = Value::unknown();
  finish();
}

void ConvergeJob::decide() {
  if (subject_.kind == ResourceKind::terraform_state) return read_state();
  if (phase_ == Phase::removing) return await_removal();
  run_.claims.add(subject_, observed_, connection_->place());
  if (phase_ == Phase::readying) return await_readiness();
  if (!observed_.parts.empty()) run_.records.occupy_parts(subject_.id, observed_.parts);
  if (observed_.presence == Presence::absent) return decide_absent();
  if (!subject_.record) {
    run_.records.claim_renamed(subject_, connection_->place(), observed_.uid);
  }
  if (observed_.terminating && !subject_.lifecycle.only_watches()) {
    if (!has_written_) describe({.action = Action::wait, .reason = "it is being deleted", .deferred = true}, {});
    value_ = Value::unknown();
    return wait_for(fmt::format("{} to finish being deleted{}{}", row_.label, observed_.unready.empty() ? "" : ": ",
                                observed_.unready));
  }
  decide_present();
}

void ConvergeJob::read_state() {
  if (subject_.awaits_dependency) return defer("it is read after what it depends on is written");
  if (observed_.presence == Presence::absent) fail(ErrorKind::terminal, subject_.label + " does not exist");
  describe({Action::observe, "it is only read"}, {});
  await_readiness();
}

// The record as it stands if nothing is written. Only the same object keeps its origin, entries and memo.
Record ConvergeJob::next_record() const {
  const Record* old = subject_.record.get();
  const bool continues = policy::is_recorded_object(old, observed_);
  Record record = continues ? *old : Record{.salt = old != nullptr ? old->salt : random_hex(16)};
  if (old != nullptr && !continues && (old->has_pending_create() || subject_.kind == ResourceKind::module)) {
    record.memo = old->memo;
  }
  record.slot = subject_.slot;
  record.id = subject_.id;
  record.parents = lineage_.parents;
  record.row = lineage_.row;
  record.depends_on = lineage_.depends_on;
  record.kind = subject_.kind;
  record.type = subject_.type;
  record.target = subject_.target;
  record.place = connection_->place();
  if (!subject_.address.empty()) record.address = subject_.address;
  record.uid = observed_.uid;
  record.label = row_.label;
  record.lifecycle = subject_.lifecycle;
  record.holds_data = subject_.holds_data;
  record.intent.reset();
  return record;
}

void ConvergeJob::decide_absent() {
  row_.label = subject_.label;
  policy::Decision decision = policy::decide_absent(policy::standing_of(subject_, observed_));
  if (decision.action == Action::wait) {
    describe(decision, {});
    value_ = Value::unknown();
    return wait_for(fmt::format("{} to exist; its lifecycle has create: never", subject_.label));
  }
  Write write{.operation = Operation::create, .record = next_record()};
  if (!decision.operation) {
    // The record stays, to remember that it has existed. Dependants read what was declared.
    describe(decision, {});
    write.record.uid = subject_.record->uid;
    write.record.origin = subject_.record->origin;
    store(std::move(write.record));
    value_ = subject_.kind == ResourceKind::provider ? subject_.body["fields"] : subject_.body;
    return finish();
  }
  if (subject_.address.empty() && subject_.body.contains_unknown() && !subject_.record) {
    decision.reason = "it needs values that are known only after apply; if it exists then, it is adopted";
  }
  write.record.origin = Origin::created;
  write.record.created_at = run_.options.write ? unix_seconds() : 0;
  if (subject_.lifecycle.replace == Replace::always) write.record.revision = run_.options.revision;
  write.entries = policy::plan_created_entries(subject_.entries, write.record.salt);
  write.preview = connection_->backend().preview(change_for(Operation::create, write.entries.edits, write.record.salt));
  conclude(decision, std::move(write));
}

// Where graft may not write, a preview only informs, so one that is refused is no failure.
Preview ConvergeJob::preview_update(const Write& write, bool may_write) {
  try {
    return connection_->backend().preview(change_for(Operation::update, write.entries.edits, write.record.salt));
  } catch (const Failure& failure) {
    const ErrorKind kind = failure.error().kind;
    if (may_write || kind == ErrorKind::input || subject_.kind == ResourceKind::module) throw;
    return {.notes = {"it was not compared in full: " + scrubbed(failure.error().message)}};
  }
}

void ConvergeJob::decide_present() {
  const policy::Standing standing = policy::standing_of(subject_, observed_);
  const Lifecycle narrowed = policy::narrowed(standing);
  Write write{.record = next_record()};
  occupy(write.record);

  policy::EntryFacts facts{subject_.entries, observed_.entries, write.record.entries, write.record.salt,
                           subject_.unknown_entries};
  write.entries = policy::plan_entries(facts, narrowed);
  if (!write.entries.edits.empty()) {
    facts.declared_elsewhere = run_.siblings.entries_of_others(turn_key_, subject_.id);
    run_.claims.add_taken_entries(subject_, observed_, connection_->place(), facts.declared_elsewhere);
    if (facts.declared_elsewhere.size() != 0) write.entries = policy::plan_entries(facts, narrowed);
  }
  write.preview = preview_update(write, narrowed.update);

  const bool just_made =
      has_written_ || (subject_.record && subject_.record->has_pending_create() && observed_.matches_intent);
  const bool same_revision = !run_.options.revision.empty() && write.record.revision == run_.options.revision;
  const policy::Decision decision =
      policy::decide_present(subject_, observed_,
                             {.preview = write.preview,
                              .entries = !write.entries.edits.empty() || !subject_.unknown_entries.empty(),
                              .unknowns = !run_.options.write && subject_.body.contains_unknown(),
                              .renewal_due = !just_made && !same_revision});
  if (decision.action == Action::replace && replaced_) {
    fail(ErrorKind::terminal, "it was replaced, and would need replacing again: " + decision.reason);
  }
  if (decision.action == Action::replace) {
    Preview removal = connection_->backend().preview(change_for(Operation::remove, {}, write.record.salt));
    removal.changes = std::move(write.preview.changes);
    removal.planned = subject_.kind == ResourceKind::kubernetes ? subject_.body : Value::unknown();
    write.preview = std::move(removal);
  }
  conclude(decision, std::move(write));
}

// Two resources that write one cloud object would undo each other's work.
void ConvergeJob::occupy(const Record& record) {
  if (subject_.kind == ResourceKind::module) return;
  const std::string earlier = run_.records.occupy(record, subject_.entries);
  if (earlier.empty() || subject_.kind != ResourceKind::provider || subject_.lifecycle.only_watches()) return;
  for (const RecordBook::Occupant& occupant : run_.records.occupants_of(record)) {
    const RecordBook::Shared other = run_.records.find(occupant.slot);
    if (occupant.slot == record.slot || (other && other->lifecycle.only_watches())) continue;
    fail(ErrorKind::terminal, fmt::format("{} and {} both lead to {}", occupant.id, subject_.id, row_.label),
         "give each its own key, or make one a watcher");
  }
}

void ConvergeJob::conclude(const policy::Decision& decision, Write write) {
  // After a lost reply or half a replacement, the row goes on telling of what this run set out to do.
  const std::optional<Row> earlier = has_written_ ? std::optional(row_) : std::nullopt;
  describe(decision, write);
  if (earlier && (!decision.operation || replaced_)) row_ = *earlier;
  if (earlier && earlier->action == Action::create && decision.operation == Operation::update)
    row_.action = Action::create;
  row_.waiting_for.clear();
  if (decision.error) return give_up(*decision.error);
  if (write.preview.memo) write.record.memo = *write.preview.memo;

  if (!decision.operation) {
    if (write.entries.edits.empty()) write.record.entries = std::move(write.entries.after);
    store(std::move(write.record));
    return await_readiness();
  }
  write.operation = *decision.operation;
  if (write.operation == Operation::remove) write.entries = {.during = write.record.entries};
  if (run_.options.write) return send(std::move(write));

  value_ = write.preview.planned.is_null() ? observed_.value : write.preview.planned;
  if (value_.is_null()) value_ = Value::unknown();
  // The server adds fields of its own to a new object, and a status that is waited for has yet to come.
  const bool is_new = write.operation != Operation::update;
  if (subject_.kind == ResourceKind::kubernetes && (is_new || readiness_)) value_.mark_open();
  if (!is_new) store(std::move(write.record));
  finish();
}

void ConvergeJob::on_written(Write write, Written written) {
  if (write.operation == Operation::remove) {
    phase_ = Phase::removing;
    replaced_ = true;
    observed_ = std::move(written.observed);
    return await_removal();
  }
  // With no object to record, the intent stays, and the next look settles it.
  if (written.observed.presence != Presence::present) {
    if (!written.observed.error) fail(ErrorKind::transient, "it was written, and cannot be read back", "run again");
    throw Failure(*written.observed.error);
  }
  observed_ = std::move(written.observed);
  if (!observed_.label.empty()) row_.label = observed_.label;
  write.record.uid = observed_.uid;
  write.record.label = row_.label;
  run_.records.occupy(write.record, subject_.entries);
  store(std::move(write.record));
  if (subject_.kind != ResourceKind::kubernetes) run_.ledger.commit();
  await_readiness();
}

void ConvergeJob::await_removal() {
  if (observed_.presence == Presence::present && observed_.uid == subject_.record->uid) {
    value_ = Value::unknown();
    return wait_for(
        fmt::format("the old {} to go{}{}", row_.label, observed_.unready.empty() ? "" : ": ", observed_.unready));
  }
  forget_record();
  phase_ = Phase::converging;
  observe_again();
}

void ConvergeJob::await_readiness() {
  phase_ = Phase::readying;
  std::string unmet;
  if (observed_.presence == Presence::absent) {
    unmet = "it has gone";
  } else {
    value_ = observed_.value;
    if (readiness_) unmet = readiness_(value_);
    if (unmet.empty() && run_.options.wait_until_ready) unmet = observed_.unready;
  }
  if (unmet.empty()) {
    row_.waiting_for.clear();
    return finish();
  }
  if (!run_.options.write) value_.mark_open();
  wait_for(fmt::format("{} to be ready: {}", row_.label, unmet));
}

}  // namespace graft::engine
