// What a PartBook does in an undo.

#include "core/path.h"
#include "engine/part_book.h"
#include "engine/run.h"

namespace graft::engine {

void PartBook::undo(const Undoable& revision, policy::WhyLeft why_left) {
  undone_ = &revision;
  why_left_ = std::move(why_left);
}

bool PartBook::stays_in_undo(const Subject& subject) const {
  if (undone_ == nullptr) return false;
  const auto own = records_.find(subject.address);
  return own == records_.end() || own->second->made_in != undone_->number;
}

PartBook::PartStep PartBook::decide_staying(const Part& part, PartStep step) const {
  step.stays = true;
  const auto found = undone_->reversals.find(step.record.slot);
  if (found == undone_->reversals.end() || found->second.was->uid != part.observed.uid) return step;
  if (policy::refusal(policy::Act::update, policy::standing_of(step.subject, part.observed))) return step;
  const Reversal& reversal = found->second;
  const Seen seen{step.subject, part.observed, part.place, true};
  const policy::Reverts entries =
      policy::plan_entry_reverts(reversal.entries, part.observed.entries, [&](const OwnedEntry& entry) {
        const std::string why = run_.removals.why_entry_stays(seen, entry.path);
        return why.empty() ? why_left_(entry) : why;
      });
  step.entries = {.edits = entries.edits, .after = reversal.was->entries};
  step.reverts = plan_reverts(seen, reversal.fields);
  step.rewrite = {.before = part.observed.value, .after = part.observed.value, .edits = entries.edits};
  for (const EntryEdit& revert : step.reverts.edits) {
    step.rewrite->paths.push_back(revert.path);
    Path::parse(revert.path).edit_in(step.rewrite->after) = revert.after.value_or(Value());
  }
  step.reverts.changes.insert(step.reverts.changes.end(), entries.changes.begin(), entries.changes.end());
  step.reverts.notes.insert(step.reverts.notes.end(), entries.notes.begin(), entries.notes.end());
  return step;
}

void PartBook::settle_undo() {
  for (const auto& [address, record] : records_) {
    const auto step = steps_.find(address);
    if (record->made_in == undone_->number) {
      run_.records.erase(record->slot);
    } else if (step != steps_.end() && step->second.rewrite) {
      const PartStep& undone = step->second;
      if (!undone.reverts.changes.empty()) run_.revisions.note(*record, undone.rewrite.value());
      const Record& was = *undone_->reversals.at(record->slot).was;
      Record restored = *record;
      restored.entries = was.entries;
      restored.fields = was.fields;
      restored.claims.clear();
      put(std::move(restored));
    }
  }
  reload();
}

}  // namespace graft::engine
