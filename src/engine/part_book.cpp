#include "engine/part_book.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/path.h"
#include "engine/run.h"

namespace graft::engine {
namespace {

bool is_present(const Part& part) { return part.observed.presence == Presence::present; }

template <typename Item>
void add_all(std::vector<Item>& to, const std::vector<Item>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// A reason speaks of "it".
std::string said_of(const Part& part, const std::string& reason) {
  return reason.starts_with("it ") ? part.address + reason.substr(2) : part.address + ": " + reason;
}

}  // namespace

PartBook::PartBook(Run& run, const Subject& parent, Lineage lineage)
    : run_(run), parent_(parent), lineage_(std::move(lineage)) {
  lineage_.parents.push_back(parent.id);
}

void PartBook::reload() { records_ = run_.records.parts_of(parent_.slot); }

std::shared_ptr<const Record> PartBook::record_at(const std::string& address) const {
  const auto found = records_.find(address);
  return found == records_.end() ? nullptr : found->second;
}

void PartBook::check_place(const std::string& address, const Place& place) const {
  const auto found = records_.find(address);
  if (found != records_.end()) engine::check_place(*found->second, place, run_.stack);
}

// A part's record is the one of its object, wherever that stood before. Its lifecycle is its parent's.
Subject PartBook::subject_of(const Part& part) const {
  const auto own = records_.find(part.address);
  RecordBook::Shared record = own == records_.end() ? nullptr : own->second;
  if (is_present(part) && !policy::is_recorded_object(record.get(), part.observed)) {
    const auto moved = std::ranges::find_if(records_, [&](const auto& each) {
      const Record& other = *each.second;
      return other.type == part.type && other.place.id == part.place.id &&
             (other.uid == part.observed.uid || (part.observed.matches_intent && other.intent && !part.token.empty() &&
                                                 other.intent->token == part.token));
    });
    if (moved != records_.end()) record = moved->second;
  }
  Subject subject{.stack = parent_.stack,
                  .id = parent_.id + "/" + part.address,
                  .slot = parent_.slot + "/" + part.address,
                  .kind = parent_.kind,
                  .type = part.type,
                  .lifecycle = parent_.lifecycle,
                  .record = record,
                  .address = part.address,
                  .label = part.address,
                  .entries = part.entries,
                  .unknown_entries = part.unknown_entries,
                  .holds_data = part.holds_data,
                  .own_fields = part.fields};
  subject.lifecycle.exclusive = paths_in_part(parent_.lifecycle.exclusive, part.address);
  if (parent_.body.is_null() && record && record->lifecycle.on_delete) subject.lifecycle.on_delete = Teardown::abandon;
  return subject;
}

PartBook::PartStep PartBook::first_step(const Part& part) const {
  PartStep step{subject_of(part)};
  step.record = next_record({step.subject, part.observed, part.place}, lineage_);
  step.record.parent_slot = parent_.slot;
  step.record.label = part.observed.label.empty() ? part.type : part.type + " " + part.observed.label;
  if (part.place.id.empty() && step.subject.record) step.record.place = step.subject.record->place;
  step.facts = {part.entries, part.observed.entries, step.record.entries, step.record.salt, part.unknown_entries};
  return step;
}

PartBook::PartStep PartBook::decide_declared(const Part& part, const std::string& asker) const {
  PartStep step = first_step(part);
  const Subject& subject = step.subject;
  const Seen seen{subject, part.observed, part.place, true};
  step.entries = run_.removals.plan_entries(seen, step.facts, asker);
  note_declaration(seen, run_.traits.at(parent_.kind), step.entries.after, step.record);
  Preview preview = part.preview;
  preview.conflicts = run_.peers.conflicts(seen, step.entries.edits, preview, part.fields, part.address + ".");
  step.decision = is_present(part)
                      ? policy::decide_present(subject, part.observed, {.preview = preview})
                      : policy::decide_absent(policy::standing_of(subject, part.observed), part.observed.absent);
  if (step.decision.action != Action::replace || part.observed.wants_redo) return step;
  const ownership::Demand demand = run_.removals.demand_for(seen, asker);
  if (demand.answer == ownership::Demand::Answer::held) {
    step.decision.error =
        Error{.message = fmt::format("replacing it would delete it, and {} still names it", demand.by)};
  }
  return step;
}

// One that has no record, or another object's, is in its parent all the same, and so is adopted.
PartBook::PartStep PartBook::decide_leaving(const Part& part, const std::string& asker) const {
  PartStep step = first_step(part);
  step.subject.record = std::make_shared<const Record>(step.record);
  if (stays_in_undo(step.subject)) return decide_staying(part, std::move(step));
  const Seen seen{step.subject, part.observed, part.place, true};
  const ownership::Demand demand = run_.removals.demand_for(seen, asker);
  const bool is_held = demand.answer == ownership::Demand::Answer::held;
  step.waits = demand.answer == ownership::Demand::Answer::unsure && part.can_wait && !part.is_let_go;
  step.decision = policy::decide_teardown(step.subject, part.observed, is_held ? demand.by : "");
  const auto is_foreign = [&](const Member& entry) {
    return std::ranges::count(step.record.entries, entry.key, &OwnedEntry::path) == 0;
  };
  if (step.decision.action == Action::remove && part.is_only_members &&
      std::ranges::any_of(part.observed.entries.members(), is_foreign)) {
    step.decision = {Action::release, "others have members in it", Operation::release};
  }
  if (part.is_let_go) step.decision = {Action::abandon, "a `removed` block"};
  step.waits = step.waits && step.decision.action == Action::remove;
  if (step.waits) step.decision.reason = demand.by;
  const bool is_unasked_for = step.record.origin == Origin::adopted && !step.subject.lifecycle.on_delete;
  if (step.decision.action == Action::release && is_unasked_for && !is_held && !parent_.body.is_null()) {
    if (part.can_wait && run_.removals.put_off(asker)) {
      step.waits = true;
      step.decision.reason = "every other resource";
      return step;
    }
    step.decision.error = Error{.message = part.address + " is adopted, and the module would delete it",
                                .hint = "delete: release lets go of it, and delete: always deletes it"};
  }
  if (step.decision.action != Action::release) return step;
  step.entries = run_.removals.plan_release(seen, step.record);
  if (policy::narrowed(policy::standing_of(step.subject, part.observed)).restores)
    step.reverts = plan_reverts(seen, step.record.fields);
  return step;
}

policy::Reverts PartBook::plan_reverts(const Seen& seen, const std::vector<OwnedEntry>& fields) const {
  return policy::plan_field_reverts(fields, seen.observed.value, [&](const OwnedEntry& field) {
    const std::string why = run_.removals.why_field_stays(seen, field.path, run_.traits.at(parent_.kind));
    return why.empty() && why_left_ ? why_left_(field) : why;
  });
}

Leeway PartBook::leeway_of(const Part& part) const {
  PartStep step = first_step(part);
  const Seen seen{step.subject, part.observed, part.place, true};
  const policy::Standing standing = policy::standing_of(step.subject, part.observed);
  const auto may = [&](policy::Act act) { return !policy::refusal(act, standing); };
  policy::EntryFacts undeclared{.live = step.facts.live, .owned = step.facts.owned, .salt = step.facts.salt};
  return {.origin = standing.origin,
          .may_create = may(policy::Act::create),
          .may_update = may(policy::Act::update),
          .may_redo = may(policy::Act::redo),
          .may_remove = may(policy::Act::remove) && !stays_in_undo(step.subject),
          .edits = run_.removals.plan_entries(seen, step.facts, "").edits,
          .releases = run_.removals.plan_entries(seen, undeclared, "").edits};
}

std::vector<ownership::Leaver> PartBook::leavers(const std::vector<Part>& parts) const {
  std::vector<ownership::Leaver> all;
  for (const Part& part : parts) {
    if (part.is_declared || !part.observed.links || part.is_let_go || stays_in_undo(subject_of(part))) continue;
    const PartStep step = decide_leaving(part, "");
    all.push_back({step.subject.record, part.observed.links, policy::teardown_in(step.decision)});
  }
  return all;
}

void PartBook::describe_declared(const Part& part, const PartStep& step, PartsReview& review) const {
  const policy::Decision& decision = step.decision;
  const std::string& id = part.observed.label;
  const auto refuse = [&](std::string message, std::string hint = {}) {
    review.refusals.push_back({.message = std::move(message), .hint = std::move(hint)});
  };
  if (decision.error) {
    const std::string& message = decision.error->message;
    const std::string lead = fmt::format("{} ({}, {}): ", part.address, name_of(step.record.origin), id);
    return refuse(message.starts_with(part.address) ? message : lead + message, decision.error->hint);
  }
  add_all(review.notes, part.preview.notes);
  if (is_present(part) && !policy::is_recorded_object(step.subject.record.get(), part.observed)) {
    const std::string& how = part.observed.found_by;
    review.notes.push_back(fmt::format("adopt {}: found {}{}{}", part.address, id, how.empty() ? "" : " ", how));
  }
  if (!decision.operation) {
    if (!part.observed.failure.empty()) return refuse(part.address + " has failed: " + part.observed.failure);
    if (part.would_write) return refuse(said_of(part, decision.reason));
    if (!is_present(part)) review.notes.push_back(said_of(part, decision.reason));
    for (FieldChange change : part.preview.changes) {
      change.note = decision.reason;
      review.unwritten.push_back(std::move(change));
    }
    return;
  }
  if (decision.action == Action::replace) {
    review.changes.push_back({part.address, id, Value::unknown(), "replace: " + decision.reason, true});
  }
  add_all(review.changes, part.preview.changes);
  if (decision.action != Action::create) return;
  review.creates = true;
  if (!part.observed.absent.is_shown() || part.observed.absent.is_guessed())
    review.changes.back().note = decision.reason;
}

void PartBook::describe_leaving(const Part& part, const PartStep& step, PartsReview& review) const {
  const policy::Decision& decision = step.decision;
  if (decision.error) return review.refusals.push_back(*decision.error);
  const std::string& id = part.observed.label;
  for (const std::string& note : step.reverts.notes) review.notes.push_back(part.address + "." + note);
  for (FieldChange change : step.reverts.changes) {
    change.path.insert(0, part.address + ".");
    review.changes.push_back(std::move(change));
  }
  if (step.stays) return review.departures.push_back({part.address, {}, step.entries.edits, step.reverts.edits});
  if (step.waits) {
    review.notes.push_back(fmt::format("{} is not deleted until {} is resolved, which may name that object",
                                       part.address, decision.reason));
    return review.departures.push_back({part.address});
  }
  if (decision.action == Action::remove) add_all(review.notes, part.preview.notes);
  review.departures.push_back({part.address, policy::teardown_in(decision), step.entries.edits, step.reverts.edits});
  review.changes.push_back(
      decision.action == Action::remove
          ? FieldChange{part.address, id, {}, "delete: " + decision.reason, true}
          : FieldChange{part.address, {}, {}, fmt::format("{} {}: {}", name_of(decision.action), id, decision.reason)});
}

std::map<std::string, PartBook::PartStep> PartBook::decide(const std::vector<Part>& parts,
                                                           const std::map<std::string, std::string>* needed,
                                                           PartsReview& review) const {
  for (const Part& part : parts) {
    check_place(part.address, part.place);
    if (!part.is_declared || !is_present(part)) continue;
    // A planner cannot tell a tag that it declares from one that is there already.
    Value entries = part.observed.entries;
    for (const Member& entry : part.entries.members()) entries.set(entry.key, entry.value);
    const Subject subject = subject_of(part);
    const ownership::Holders others = run_.removals.hold({subject, part.observed, part.place, true}, entries);
    refuse_overlap(subject, true, others, part.type + " " + part.observed.label, ErrorKind::terminal);
  }
  run_.removals.resolve(parent_.id);
  const std::map<std::string, std::string> kept =
      needed != nullptr ? *needed : ownership::needed_by_abandoned(leavers(parts));
  std::map<std::string, PartStep> steps;
  for (const Part& part : parts) {
    PartStep step = part.is_declared ? decide_declared(part, parent_.id) : decide_leaving(part, parent_.id);
    if (const auto why = kept.find(step.record.slot); why != kept.end()) {
      step = {step.subject, step.record, {Action::abandon, why->second}};
    }
    const auto earlier = static_cast<std::ptrdiff_t>(review.changes.size());
    part.is_declared ? describe_declared(part, step, review) : describe_leaving(part, step, review);
    review.rows.push_back({.id = step.subject.id,
                           .action = step.waits ? Action::wait : step.decision.action,
                           .label = step.record.label,
                           .reason = step.decision.reason,
                           .changes = {review.changes.begin() + earlier, review.changes.end()},
                           .notes = part.preview.notes,
                           .writes = step.decision.operation.has_value() && !step.waits});
    steps.emplace(part.address, std::move(step));
  }
  return steps;
}

PartsReview PartBook::review(const std::vector<Part>& parts, const std::map<std::string, std::string>* needed) {
  PartsReview review;
  steps_ = decide(parts, needed, review);
  approved_ = review.changes;
  rows_ = std::move(review.rows);
  for (const Part& part : parts) {
    const PartStep& step = steps_.at(part.address);
    if (part.is_declared || step.stays || step.decision.action == Action::remove) continue;
    run_.removals.hand_over({step.subject, part.observed, part.place}, step.record);
  }
  return review;
}

Ledger::Ticket PartBook::put(Record record) {
  record.lifecycle = {};
  record.is_confined = run_.options.is_confined;
  return run_.records.put(std::make_shared<const Record>(std::move(record)));
}

void PartBook::store() {
  for (auto& [address, step] : steps_) {
    Record record = step.record;
    const RecordBook::Shared& old = step.subject.record;
    if (record.uid.empty()) {
      // It stays to remember that it has existed, or that a create may have.
      if (!old) continue;
      record.uid = old->uid;
      record.origin = old->origin;
    }
    if (old && step.decision.operation) record.intent = old->intent;
    if (!step.decision.operation && step.entries.edits.empty()) record.entries = step.entries.after;
    put(std::move(record));
  }
  for (const auto& [address, record] : records_) {
    if (!steps_.contains(address)) run_.records.erase(record->slot);
  }
  reload();
}

void PartBook::note_rewrite(PartStep& step, Record& record) {
  if (!step.rewrite) return;
  run_.revisions.note(step.record, *step.rewrite);
  if (record.origin != Origin::created) policy::displace_fields(*step.rewrite, record.fields);
}

void PartBook::journal_step(const Part& part, PartStep& step, Record& during) {
  if (step.decision.operation == Operation::update) {
    step.rewrite = policy::rewrite_of(part.observed.value, part.preview, step.entries.edits, part.address + ".");
    note_rewrite(step, during);
  }
  if (step.decision.action == Action::replace) replaced_.insert(part.address);
  if (step.decision.action == Action::create || step.decision.action == Action::replace) {
    during.intent = Intent{Operation::create, part.token.empty() ? random_hex(20) : part.token};
    const Origin origin = policy::origin_before_create(part.observed.absent);
    during.created_at = run_.options.time->unix_seconds();
    // Until the old object has gone, the record has to serve for both.
    during.origin = is_present(part) && step.record.origin != origin ? Origin::unproven : origin;
    step.facts = {.salt = step.record.salt};
    if (!is_present(part)) during.entries = policy::plan_created_entries(part.entries, during.salt).during;
    step.record.made_in = during.made_in = replaced_.contains(part.address) ? 0 : run_.revisions.open();
    step.record.origin = origin;
    step.record.created_at = during.created_at;
  }
}

void PartBook::begin(const std::vector<Part>& parts) {
  PartsReview review;
  std::map<std::string, PartStep> steps = decide(parts, nullptr, review);
  if (!review.refusals.empty()) throw Failure(review.refusals);
  for (const FieldChange& change : review.changes) {
    const auto names_it = [&](const FieldChange& named) {
      return change.destructive ? named.destructive && named.path == change.path : path_within(change.path, named.path);
    };
    if (std::ranges::any_of(approved_, names_it)) continue;
    fail(ErrorKind::transient, fmt::format("{} changed while the module was being applied", change.path));
  }
  for (const Departure& departure : review.departures) {
    if (departure.teardown == Teardown::remove) continue;
    fail(ErrorKind::transient, fmt::format("{} has to stay, and would be deleted", departure.address));
  }
  Ledger::Ticket ticket = 0;
  for (const Part& part : parts) {
    PartStep& step = steps.at(part.address);
    if (!part.is_declared || (!is_present(part) && !step.decision.operation)) continue;
    Record during = step.record;
    if (step.decision.operation) during.entries = step.entries.during;
    journal_step(part, step, during);
    ticket = put(std::move(during));
    // A part that an earlier batch wrote is settled from what it was before that.
    if (step.decision.operation || !steps_.contains(part.address) || !steps_.at(part.address).record.intent) {
      if (step.decision.operation) step.record.intent = Intent{*step.decision.operation};
      steps_.insert_or_assign(part.address, std::move(step));
    }
  }
  run_.ledger.commit_through(ticket);
  reload();
}

void PartBook::settle(const std::vector<Part>& parts) {
  std::set<std::string> remaining;
  for (const Part& part : parts) {
    remaining.insert(part.address);
    const auto found = steps_.find(part.address);
    if (found == steps_.end() || !part.is_declared || !is_present(part)) continue;
    PartStep& step = found->second;
    Record record = step.record;
    const bool was_written = std::exchange(record.intent, std::nullopt).has_value();
    if (record.uid != part.observed.uid || step.decision.action == Action::replace) {
      record.origin = policy::origin_after_create(record.origin, part.observed.evidence);
      if (record.origin == Origin::unproven) run_.warn_of_unproven(step.subject.id, parent_.position);
    }
    if (record.uid != part.observed.uid) run_.removals.hold({step.subject, part.observed, part.place}, part.entries);
    record.uid = part.observed.uid;
    record.label = part.type + " " + part.observed.label;
    if (!part.place.id.empty()) record.place = part.place;
    // What was unknown in the plan is known now.
    std::erase_if(step.facts.spared,
                  [&](const std::string& path) { return std::ranges::count(step.subject.unknown_entries, path) != 0; });
    step.facts.declared = part.entries;
    if (was_written) {
      record.entries = policy::plan_entries(step.facts, step.subject.lifecycle).after;
      step.subject.entries = part.entries;
      note_declaration({step.subject, part.observed, part.place, true}, run_.traits.at(parent_.kind), record.entries,
                       record);
    }
    if (step.rewrite) step.rewrite->after = part.observed.value;
    note_rewrite(step, record);
    put(std::move(record));
  }
  for (const auto& [address, step] : steps_) {
    const bool has_left = step.subject.record && !step.record.uid.empty() && !remaining.contains(address);
    if (has_left) run_.records.erase(step.record.slot);
  }
  reload();
}

}  // namespace graft::engine
