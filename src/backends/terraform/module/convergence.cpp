#include "backends/terraform/module/convergence.h"

#include <algorithm>

#include "backends/terraform/module/tags.h"

namespace graft::terraform {
namespace {

bool generates_value(const PlannedChange& change) {
  const std::string provider = provider_of(change.type);
  return change.makes_object() && (provider == "random" || provider == "tls" || change.type == "time_static");
}

}  // namespace

Observation present_module(Value outputs) {
  return {.presence = Presence::present,
          .uid = "module",
          .value = Value::map({{"outputs", std::move(outputs)}}),
          .matches_intent = true};
}

Convergence::Convergence(std::unique_ptr<Module> module, Parts recorded, bool knows_providers)
    : module_(std::move(module)), recorded_(std::move(recorded)), planner_(*module_, knows_providers) {
  planner_.settle();
  review_ = review_plan(*module_, planner_, planner_.plan(), recorded_);
  // A difference that is not worth a write may still keep tofu from telling an output.
  if (review_.changes.empty() && review_.refusals.empty() && planner_.plan().outputs.contains_unknown()) {
    planner_.settle_for_apply(false);
    review_ = review_plan(*module_, planner_, planner_.plan(), recorded_);
  }
}

std::vector<ModulePart> Convergence::live_parts() const {
  std::vector<ModulePart> parts;
  for (const PlannedChange& change : planner_.plan().changes) {
    if (id_of(change.before) == "-" || change.deposed || exists_only_in_state(change.type)) continue;
    const auto deletes_it = [&](const FieldChange& each) { return each.destructive && each.path == change.address; };
    const bool leaves = change.after.is_null();
    const bool doomed = leaves && std::any_of(review_.changes.begin(), review_.changes.end(), deletes_it);
    if (leaves && !doomed) continue;
    parts.push_back(module_->estate.identify(change.address, module_->memo.parts.at(change.address), change.before));
    parts.back().doomed = doomed;
  }
  return parts;
}

Observation Convergence::observation() const {
  const Subject& subject = module_->subject;
  const bool is_empty = planner_.plan().changes.empty() && planner_.excluded().empty();
  // Where nothing may be updated, only a create reaches the missing parts.
  const bool can_only_create =
      !subject.lifecycle.update && review_.creates &&
      (subject.lifecycle.create == Create::always || !subject.record || subject.record->uid.empty());
  if ((!review_.exists && !is_empty) || can_only_create) return {.presence = Presence::absent, .parts = live_parts()};
  Value outputs = planner_.plan().outputs;
  for (Member& output : outputs.edit_members()) {
    const Value* last = module_->outputs_in_state().find(output.key);
    if (output.value.contains_unknown() && last != nullptr) output.value = *last;
  }
  Observation observed = present_module(std::move(outputs));
  observed.parts = live_parts();
  return observed;
}

// The ledger alone can remember an import, but others read a backend's state.
bool Convergence::must_write_state() const {
  const Memo& memo = module_->memo;
  const Plan& plan = planner_.plan();
  const auto any_part = [&](const auto& test) {
    return std::any_of(memo.parts.begin(), memo.parts.end(), [&](const auto& entry) { return test(entry.second); });
  };
  const bool moves = std::any_of(plan.changes.begin(), plan.changes.end(),
                                 [](const PlannedChange& change) { return !change.moved_from.empty(); });
  if (moves || plan.outputs.contains_unknown() || !memo.lock_attempts.empty()) return true;
  if (any_part([](const Part& part) { return part.pending.has_value(); })) return true;
  return memo.has_backend() &&
         (module_->workspace().has_unpushed_edits() || plan.outputs != module_->outputs_in_state() ||
          any_part([](const Part& part) { return !part.import_id.empty(); }));
}

Preview Convergence::preview() const {
  if (!review_.refusals.empty()) throw Failure(review_.refusals);
  Preview preview{.changes = review_.changes, .notes = review_.notes, .memo = to_value(module_->memo)};
  const bool only_reports = !module_->subject.lifecycle.update && !review_.creates;
  for (const FieldChange& unwritten : planner_.restraint().unwritten) {
    if (only_reports) {
      preview.changes.push_back(unwritten);
    } else {
      preview.notes.push_back(fmt::format("{} differs, and {}", unwritten.path, unwritten.note));
    }
  }
  if (preview.changes.empty() && must_write_state()) {
    preview.changes.push_back({.path = "state", .note = "only the module's state is brought up to date"});
  }
  if (!preview.changes.empty()) preview.planned = Value::map({{"outputs", planner_.plan().outputs}});
  return preview;
}

Written Convergence::write(const Change& change) {
  Writer writer(*module_, change.journal);
  const bool leaves = !review_.released.empty() || !review_.abandoned.empty() || !review_.strays.empty();
  if (leaves) let_go(writer);
  writer.use_backend();
  planner_.settle_for_apply(leaves || module_->memo.has_backend());
  review_again(planner_.plan());
  generate_values_first(writer);
  apply(writer, planner_.plan());
  writer.remove_twins();
  return {present_module(module_->outputs_in_state()), to_value(module_->memo), std::move(writer.warnings)};
}

void Convergence::let_go(Writer& writer) {
  for (const std::string& address : review_.strays) writer.remove_stray(address);
  for (const std::string& address : review_.released) writer.release(address);
  for (const std::vector<std::string>* addresses : {&review_.released, &review_.abandoned}) {
    module_->forget(*addresses);
  }
  // Until a backend has the edit, a part that the ledger had dropped would come back as adopted.
  writer.use_backend();
  for (const std::vector<std::string>* addresses : {&review_.released, &review_.abandoned}) {
    for (const std::string& address : *addresses) module_->memo.parts.erase(address);
  }
  writer.journal();
}

void Convergence::review_again(const Plan& plan) const {
  const Review review = review_plan(*module_, planner_, plan, recorded_);
  if (!review.refusals.empty()) throw Failure(review.refusals);
  if (!review.released.empty() || !review.abandoned.empty() || !review.strays.empty()) {
    fail(ErrorKind::transient, "a part left the module while it was being applied");
  }
  check_within(review, review_);
}

// A random name that was lost with a killed tofu would be drawn again, and its object made twice.
void Convergence::generate_values_first(Writer& writer) {
  std::vector<std::string> generators;
  bool writes_objects = false;
  for (const PlannedChange& change : planner_.plan().changes) {
    if (generates_value(change)) generators.push_back(change.address);
    writes_objects = writes_objects || (change.verb != PlannedChange::Verb::none && !exists_only_in_state(change.type));
  }
  const std::vector<PlannedChange>& changes = planner_.plan().changes;
  // tofu takes no -target beside -exclude or a pending move.
  const bool can_target =
      planner_.excluded().empty() &&
      std::all_of(changes.begin(), changes.end(), [](const auto& change) { return change.moved_from.empty(); });
  if (generators.empty() || !writes_objects || !can_target) return;
  const Plan first = planner_.plan_only(generators);
  review_again(first);
  apply(writer, first);
  planner_.settle_for_apply(true);
  review_again(planner_.plan());
}

void Convergence::note_intents(const Plan& plan) {
  Memo& memo = module_->memo;
  for (const PlannedChange& change : plan.changes) {
    Part& part = memo.parts.at(change.address);
    if (change.makes_object()) {
      part.pending = {part.tags_beneath[token_tag].str(), planner_.adoption().outcome_of(change.address).key_is_free};
    } else if (change.verb == PlannedChange::Verb::update && is_taggable(change.before)) {
      part.entries = plan_tags(change.before, change.after, part, module_->subject.lifecycle, memo.salt).during;
    }
    if (part.origin != Origin::adopted) continue;
    for (const Difference& difference : module_->differences(change)) {
      if (difference.cause != Difference::Cause::items) continue;
      for (const Value& item : added_items(difference)) part.items.insert(digest_of_item(item, memo.salt));
    }
  }
}

void Convergence::note_updates(const Writer& writer, const Plan& plan) {
  Memo& memo = module_->memo;
  for (const PlannedChange& change : plan.changes) {
    if (change.verb != PlannedChange::Verb::update || !writer.finished.contains(change.address)) continue;
    Part& part = memo.parts.at(change.address);
    // What was unknown in the plan is read from the state.
    const Value& written = module_->attributes_in_state(change.address);
    if (is_taggable(change.before)) {
      const Value& after = change.after["tags"].contains_unknown() ? written : change.after;
      part.entries = plan_tags(change.before, after, part, module_->subject.lifecycle, memo.salt).after;
    }
    for (Difference& difference : module_->differences(change)) {
      if (difference.cause != Difference::Cause::items || part.origin != Origin::adopted) continue;
      if (difference.after.contains_unknown()) difference.after = written[difference.attribute];
      for (const Value& item : added_items(difference)) part.items.insert(digest_of_item(item, memo.salt));
    }
  }
}

// An intent that is left behind would claim a namesake that someone makes later.
void Convergence::withdraw_unmade(const Writer& writer, const Plan& plan, const Parts& before) {
  for (const PlannedChange& change : plan.changes) {
    if (!change.makes_object() || writer.finished.contains(change.address)) continue;
    Part& part = module_->memo.parts.at(change.address);
    if (!part.pending || !part.pending->token.empty() || before.at(change.address).pending) continue;
    const auto is_there = [&] {
      return module_->estate.look_for(change, *module_->block_of(change.address), part, "").match.has_value();
    };
    const bool may_have_landed = writer.started.contains(change.address) && (!part.pending->was_free || is_there());
    if (!may_have_landed) part.pending.reset();
  }
}

void Convergence::apply(Writer& writer, const Plan& plan) {
  const Parts before = module_->memo.parts;
  note_intents(plan);
  try {
    writer.apply_saved_plan(plan);
  } catch (const Failure& failure) {
    note_updates(writer, plan);
    // A tofu that died may not have told of all that it began.
    const auto* from_tofu = dynamic_cast<const TofuFailure*>(&failure);
    if (from_tofu != nullptr ? !from_tofu->diagnostics().empty() : writer.started.empty()) {
      Diagnostics ignored;
      ignored.attempt({}, [&] { withdraw_unmade(writer, plan, before); });
    }
    writer.journal();
    throw;
  }
  note_updates(writer, plan);
}

}  // namespace graft::terraform
