#include "engine/undo.h"

#include <algorithm>
#include <set>

#include "engine/teardown.h"
#include "ownership/claims.h"

namespace graft::engine {
namespace {

using Names = std::set<std::string>;

void collect_texts(const Value& value, Names& texts) {
  if (!value.str().empty()) texts.insert(value.str());
  if (value.is_list()) {
    for (const Value& item : value.items()) collect_texts(item, texts);
  } else if (value.is_map()) {
    for (const Member& member : value.members()) collect_texts(member.value, texts);
  }
}

// By which another object may refer to it: a label is "TYPE ID" or "KIND NAMESPACE/NAME".
Names names_of_object(const std::string& label, const std::string& uid) {
  Names names{uid, label.substr(label.rfind(' ') + 1)};
  if (label.find(':') == std::string::npos) names.insert(label.substr(label.find_last_of(" /") + 1));
  names.erase("");
  return names;
}

// What the jobs of one undo share. Nothing is set back to an object that has gone, and what is left in its place
// keeps the new object that it refers to.
class Undoing {
 public:
  explicit Undoing(Undoable undoable) : revision(std::move(undoable)) {
    for (const Value& row : revision.lost.items()) gone_.merge(names_of_object(row["object"].str(), row["uid"].str()));
  }

  std::string why_left(const OwnedEntry& entry) const {
    Names earlier;
    collect_texts(entry.displaced.value_or(Value()), earlier);
    const bool dangles = std::ranges::any_of(earlier, [&](const std::string& text) { return gone_.contains(text); });
    return dangles ? "what it referred to has been deleted" : "";
  }

  void note_left(const std::vector<Value>& values) {
    const Lock lock(mutex_);
    for (const Value& value : values) collect_texts(value, left_);
  }

  bool is_referred_to(const Record& record) const {
    const Lock lock(mutex_);
    for (const std::string& name : names_of_object(record.label, record.uid)) {
      if (left_.contains(name)) return true;
    }
    return false;
  }

  const Undoable revision;

 private:
  Names gone_;
  mutable Mutex mutex_;
  Names left_ ABSL_GUARDED_BY(mutex_);
};

// Tears down an object that the revision created, unless someone has built on it.
class UnmakeJob final : public TeardownJob {
 public:
  UnmakeJob(Run& run, const RecordBook::Shared& record, std::string row_id, Fates& fates, const Undoing& undoing)
      : TeardownJob(run, record, std::move(row_id), fates), undoing_(undoing) {}

 private:
  std::string why_it_stays() const override {
    const Record& record = *subject_.record;
    if (!policy::is_recorded_object(&record, observed_) || has_written_) return {};
    if (undoing_.is_referred_to(record)) return "a field that is left as it is refers to it";
    for (const OwnedEntry& entry : record.entries) {
      const Value* live = observed_.entries.find(entry.path);
      if (live != nullptr && !record.lifecycle.is_initial(entry.path) &&
          !ownership::declares_entry(record, entry.path, *live)) {
        return fmt::format("someone has changed {} since", entry.path);
      }
    }
    return {};
  }

  const Undoing& undoing_;
};

// Sets back the fields and entries of an object that stays, or of a parent's parts.
class RevertJob final : public TeardownJob {
 public:
  RevertJob(Run& run, const RecordBook::Shared& record, std::string row_id, Fates& fates, Undoing& undoing)
      : TeardownJob(run, record, std::move(row_id), fates), undoing_(undoing) {
    if (parts_) parts_->undo(undoing.revision, [&](const OwnedEntry& entry) { return undoing.why_left(entry); });
  }

  std::vector<ownership::Leaver> leavers_on_record() const override { return {}; }
  void tear_down(std::function<void()> on_done, bool /*is_stale*/) override { start(std::move(on_done)); }

 private:
  void decide() override {
    if (observed_.parts) return decide_for_parts();
    if (!policy::is_recorded_object(subject_.record.get(), observed_)) return leave("it has gone since");
    if (const auto why = policy::refusal(policy::Act::update, policy::standing_of(subject_, observed_)))
      return leave(*why);
    const Reversal& reversal = undoing_.revision.reversals.at(subject_.slot);
    const policy::Reverts entries =
        policy::plan_entry_reverts(reversal.entries, observed_.entries, [&](const OwnedEntry& entry) {
          const std::string why = run_.removals.why_entry_stays(seen(), entry.path);
          return why.empty() ? undoing_.why_left(entry) : why;
        });
    Write write{.operation = Operation::release,
                .entries = {entries.edits, subject_.record->entries, reversal.was->entries},
                .record = next_record(seen(), lineage_),
                .stays = true};
    write.record.claims = reversal.was->claims;
    undoing_.note_left(entries.left);
    undoing_.note_left(preview_with_reverts(write, reversal.fields,
                                            [&](const OwnedEntry& field) { return undoing_.why_left(field); }));
    write.record.fields = reversal.was->fields;
    write.preview.notes.insert(write.preview.notes.end(), entries.notes.begin(), entries.notes.end());
    conclude(std::move(write), !entries.edits.empty());
  }

  void decide_for_parts() {
    PartsReview review = parts_->review(*observed_.parts);
    const bool writes = !review.changes.empty();
    conclude({.operation = Operation::remove,
              .preview = {.changes = std::move(review.changes), .notes = std::move(review.notes)},
              .record = next_record(seen(), lineage_),
              .departures = std::move(review.departures),
              .stays = true},
             writes);
  }

  void conclude(Write write, bool writes) {
    if (writes || !write.reverts.empty()) {
      describe({Action::update, fmt::format("revision {} is undone", undoing_.revision.number), write.operation},
               write);
      return run_.pass.carry_out(*this, std::move(write));
    }
    write.preview.changes.clear();
    if (!has_written_) describe({Action::none, "nothing is set back"}, write);
    write.record.entries = std::move(write.entries.after);
    on_written(std::move(write), {});
  }

  void leave(const std::string& why) {
    describe({Action::none, "it is left"}, {.preview = {.notes = {why}}});
    finish();
  }

  void on_written(Write write, Written /*written*/) override {
    if (parts_) parts_->settle_undo();
    store(std::move(write.record));
    finish();
  }
  void on_foreseen(Write /*write*/) override { finish(); }

  Undoing& undoing_;
};

void add_losses(const Undoable& revision, Rows& rows) {
  for (const Value& lost : revision.lost.items()) {
    const bool was_replaced = lost["action"] == Value("replace");
    rows.add({.id = rows.unique_id({.id = lost["id"].str(), .uid = lost["uid"].str()}),
              .label = lost["object"].str(),
              .reason = "it cannot come back",
              .notes = {fmt::format("revision {} {}", revision.number,
                                    was_replaced ? "replaced it, and the new object stays" : "deleted it")}},
             "");
  }
}

}  // namespace

Report undo_last_revision(Run& run) {
  std::optional<Undoable> last = run.revisions.last();
  if (!last)
    fail(ErrorKind::terminal, fmt::format("stack {} has no revision to undo", run.stack.str()),
         "each run that writes makes one");
  Undoing undoing(std::move(*last));
  const Undoable& revision = undoing.revision;
  run.removals.complete({});

  std::vector<RecordBook::Shared> changed;
  std::map<std::string, RecordBook::Shared> made;  // and the parents, whose one write does both
  for (const auto& [slot, reversal] : revision.reversals) {
    RecordBook::Shared record = run.records.find(slot);
    if (!record && reversal.was->intent) record = reversal.was;
    if (!record || record->uid != reversal.was->uid) continue;
    if (record->parent_slot.empty()) {
      changed.push_back(record);
    } else {
      made.emplace(record->parent_slot, run.records.find(record->parent_slot));
    }
  }
  for (const RecordBook::Shared& record : run.ledger.records()) {
    const std::string& slot = record->parent_slot.empty() ? record->slot : record->parent_slot;
    if (record->made_in == revision.number) made.emplace(slot, run.records.find(slot));
  }

  Rows rows;
  const auto make_job = [&](const RecordBook::Shared& record, std::string row_id,
                            Fates& fates) -> std::unique_ptr<TeardownJob> {
    if (record->made_in == revision.number)
      return std::make_unique<UnmakeJob>(run, record, std::move(row_id), fates, undoing);
    return std::make_unique<RevertJob>(run, record, std::move(row_id), fates, undoing);
  };
  run_backwards(run, rows, std::move(changed), make_job);
  if (rows.is_complete()) {
    std::vector<RecordBook::Shared> records;
    records.reserve(made.size());
    for (auto& each : made) records.push_back(std::move(each.second));
    run_backwards(run, rows, std::move(records), make_job);
  }
  add_losses(revision, rows);
  Report report{.outputs = rows.is_complete() ? revision.outputs : run.ledger.outputs()};
  report.rows = rows.take();
  run.finish(report);
  return report;
}

}  // namespace graft::engine
