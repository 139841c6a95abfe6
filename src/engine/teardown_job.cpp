#include "engine/teardown_job.h"

#include <algorithm>
#include <set>

#include "core/path.h"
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

policy::TeardownChoice teardown_on_record(const Record& record) {
  return policy::teardown_for({record.lifecycle, record.origin, record.holds_data});
}

}  // namespace

void Fates::add_deletion(const std::string& name) {
  const Lock lock(mutex_);
  deleted_.insert(name);
}

bool Fates::deletes(const std::string& name) const {
  const Lock lock(mutex_);
  return deleted_.contains(name);
}

TeardownJob::TeardownJob(Run& run, const RecordBook::Shared& record, std::string row_id, Fates& fates)
    : Job(run, subject_of(record, run.stack), {record->parents, record->row, record->depends_on}), fates_(fates) {
  row_.id = std::move(row_id);
}

std::vector<ownership::Leaver> TeardownJob::leavers_on_record() const {
  if (!traits_.has_links) return {};
  if (!parts_) return {{subject_.record, nullptr, teardown_on_record(*subject_.record).teardown}};
  std::vector<ownership::Leaver> all;
  for (const auto& [address, part] : run_.records.parts_of(subject_.slot)) {
    Record record = *part;
    if (!record.lifecycle.on_delete) record.lifecycle = subject_.lifecycle;
    all.push_back({std::make_shared<const Record>(record), nullptr, teardown_on_record(record).teardown});
  }
  return all;
}

void TeardownJob::survey(std::function<void()> on_done) {
  phase_ = Phase::surveying;
  start(std::move(on_done));
}

void TeardownJob::take_survey() {
  phase_ = Phase::surveyed;
  if (observed_.parts) {
    leavers_ = parts_->leavers(*observed_.parts);
  } else if (observed_.links && policy::is_recorded_object(subject_.record.get(), observed_)) {
    leavers_ = {{subject_.record, observed_.links, policy::teardown_in(decide_object())}};
  }
  finish();
}

void TeardownJob::tear_down(std::function<void()> on_done, bool is_stale) {
  if (row_.error) return on_done();
  subject_.record = run_.records.find(subject_.slot);
  subject_.lifecycle = subject_.record->lifecycle;
  const Record& record = *subject_.record;
  // What the record alone abandons needs no look, and so no credentials, unless another resource is to inherit it.
  const bool is_abandoned = parts_ ? record.lifecycle.on_delete == Teardown::abandon
                                   : teardown_on_record(record).teardown == Teardown::abandon;
  const bool is_settled = !record.has_pending_create() || record.lifecycle.on_delete || record.holds_data;
  if (!is_abandoned || !is_settled || run_.removals.is_held(record)) {
    return start(std::move(on_done), phase_ == Phase::surveyed && !is_stale ? Look::as_last_seen : Look::afresh);
  }
  const auto needed = fates_.needed.find(record.slot);
  observed_ = {};
  row_.label = record.label;
  describe({Action::abandon, needed != fates_.needed.end() ? needed->second : teardown_on_record(record).reason}, {});
  forget_record();
  on_done();
}

void TeardownJob::prepare_subject() { check_place(*subject_.record, connection_->place(), run_.stack); }

policy::Decision TeardownJob::decide_object() const {
  const bool is_there = observed_.presence == Presence::present;
  const ownership::Demand demand = is_there ? run_.removals.demand_for(seen(), "") : ownership::Demand();
  return policy::decide_teardown(subject_, observed_, demand.by);
}

void TeardownJob::decide() {
  if (phase_ == Phase::surveying) return take_survey();
  if (phase_ == Phase::removing) return await_removal();
  if (observed_.parts) return decide_parts();
  if (std::string why = why_it_stays(); !why.empty()) {
    describe({Action::none, "it is left"}, {.preview = {.notes = {std::move(why)}}});
    return finish();
  }
  Write write{.record = *subject_.record};
  if (policy::is_recorded_object(subject_.record.get(), observed_)) {
    write.record = next_record(seen(), lineage_);
    write.record.is_superseded = subject_.record->is_superseded;
    run_.removals.hand_over(seen(), write.record);
  }
  policy::Decision decision = decide_object();
  if (decision.action == Action::remove && write.record.is_superseded) decision.reason = "it has been replaced";
  if (!decision.operation) {
    if (!has_written_) describe(decision, {});
    return drop_record();
  }
  write.operation = *decision.operation;
  describe(decision, {});
  if (write.operation == Operation::release) {
    write.entries = run_.removals.plan_release(seen(), write.record);
  } else if (observed_.terminating) {
    fates_.add_deletion(observed_.uid);
    row_.reason = "it is being deleted";
    if (run_.pass.patience() == Patience::assumes_it) return drop_record();
    row_.writes = has_written_;
    return await_removal();
  }
  write.entries.during = write.record.entries;
  if (write.operation == Operation::release && policy::narrowed(policy::standing_of(subject_, observed_)).restores) {
    preview_with_reverts(write, write.record.fields, [](const OwnedEntry&) { return ""; });
  } else {
    write.preview = preview(write.operation, write);
  }
  if (write.preview.memo) write.record.memo = *write.preview.memo;
  if (write.operation == Operation::remove) fates_.add_deletion(observed_.uid);
  describe(decision, write);
  run_.pass.carry_out(*this, std::move(write));
}

std::vector<Value> TeardownJob::preview_with_reverts(Write& write, const std::vector<OwnedEntry>& fields,
                                                     const policy::WhyLeft& why_left) {
  std::set<std::string> fixed;
  const auto why_it_is_left = [&](const OwnedEntry& field) -> std::string {
    const auto holds_it = [&](const std::string& path) { return path_within(field.path, path); };
    if (std::ranges::any_of(fixed, holds_it)) return "it cannot be set back in place";
    const std::string why = run_.removals.why_field_stays(seen(), field.path, traits_);
    return why.empty() ? why_left(field) : why;
  };
  policy::Reverts reverts;
  for (bool has_learnt = true; has_learnt;) {
    reverts = policy::plan_field_reverts(fields, observed_.value, why_it_is_left);
    write.reverts = reverts.edits;
    write.preview = preview(Operation::release, write);
    const std::size_t known = fixed.size();
    fixed.insert(write.preview.immutable.begin(), write.preview.immutable.end());
    has_learnt = fixed.size() != known;
  }
  Preview& shown = write.preview;
  std::erase_if(shown.changes, [&](const FieldChange& change) {
    return std::ranges::any_of(write.reverts,
                               [&](const EntryEdit& revert) { return path_within(change.path, revert.path); });
  });
  shown.changes.insert(shown.changes.end(), reverts.changes.begin(), reverts.changes.end());
  shown.notes.insert(shown.notes.end(), reverts.notes.begin(), reverts.notes.end());
  return std::move(reverts.left);
}

void TeardownJob::decide_parts() {
  PartsReview review = parts_->review(*observed_.parts, &fates_.needed);
  const policy::Decision decision = policy::decide_teardown_of_parts(subject_.lifecycle, review.changes);
  Write write{.operation = *decision.operation,
              .preview = {.changes = std::move(review.changes), .notes = std::move(review.notes)},
              .record = next_record(seen(), lineage_),
              .departures = std::move(review.departures)};
  describe(decision, write);
  run_.pass.carry_out(*this, std::move(write));
}

void TeardownJob::on_written(Write write, Written written) {
  if (write.operation == Operation::release) return drop_record();
  observed_ = std::move(written.observed);
  await_removal();
}

void TeardownJob::await_removal() {
  phase_ = Phase::removing;
  if (observed_.presence != Presence::present || observed_.uid != row_.uid) return drop_record();
  wait_for(fmt::format("{} to go{}{}", row_.label, observed_.unready.empty() ? "" : ": ", observed_.unready));
}

void TeardownJob::drop_record() {
  row_.waiting_for.clear();
  forget_record();
  finish();
}

}  // namespace graft::engine
