#include "backends/terraform/module/dismantling.h"

#include <algorithm>

#include "backends/terraform/module/review.h"
#include "backends/terraform/module/tags.h"

namespace graft::terraform {

Dismantling::Dismantling(std::unique_ptr<Module> module) : module_(std::move(module)) {
  Memo& memo = module_->memo;
  module_->check_places();
  // With the state in the ledger, tofu need not run if nothing is to be deleted.
  if (memo.has_backend()) {
    module_->workspace();
  } else {
    module_->take_state();
  }
  find_parts_outside_state();
  for (const auto& [address, part] : memo.parts) {
    const Value& attributes = module_->attributes_in_state(address);
    if (!choices_.contains(address) && (!attributes.is_null() || !part.import_id.empty())) choose(address, {});
  }
  plan_deletes();
}

std::string Dismantling::keeper_of(const std::string& address, const Value& live) const {
  const Part& part = module_->memo.parts.at(address);
  if (!module_->subject.keeper_of || exists_only_in_state(part.type)) return {};
  Value attributes = live.is_null() ? module_->attributes_in_state(address) : live;
  if (attributes.is_null()) attributes = module_->estate.find_recorded(part).value_or(Match()).attributes;
  return attributes.is_null() ? "" : module_->subject.keeper_of(module_->estate.identify(address, part, attributes));
}

void Dismantling::choose(const std::string& address, const Value& live) {
  const std::string keeper = keeper_of(address, live);
  choices_[address] = keeper.empty() ? teardown_of(module_->memo.parts.at(address), live, module_->subject)
                                     : policy::TeardownChoice{Teardown::abandon, keeper + " still names it"};
}

std::vector<std::string> Dismantling::chosen(Teardown teardown) const {
  std::vector<std::string> addresses;
  for (const auto& [address, choice] : choices_) {
    if (choice.teardown == teardown) addresses.push_back(address);
  }
  return addresses;
}

// What a killed tofu made is found as an apply would find it. It is imported, so that tofu deletes in the right order.
void Dismantling::find_parts_outside_state() {
  const Parts& parts = module_->memo.parts;
  const bool needs_search = std::any_of(parts.begin(), parts.end(), [&](const auto& entry) {
    const Part& part = entry.second;
    const Teardown teardown = teardown_of(part, {}, module_->subject).teardown;
    return part.pending || (!part.import_id.empty() && teardown == Teardown::remove);
  });
  if (!needs_search) return;
  Planner planner(*module_, true);
  planner.settle();
  for (const PlannedChange& change : planner.plan().changes) {
    const std::string import_id = parts.at(change.address).import_id;
    if (import_id.empty() || change.before.is_null()) continue;
    choose(change.address, change.before);
    if (choices_[change.address].teardown != Teardown::remove) continue;
    // An import would give a database the option to skip its final snapshot.
    if (holds_data(change.type) || change.verb == PlannedChange::Verb::remove) {
      strays_.push_back(change.address);
    } else {
      module_->workspace().import(overlay(), change.address, import_id);
    }
  }
  module_->take_state();
}

Overlay Dismantling::overlay() const {
  return make_overlay(module_->workspace().configuration(),
                      {.memo = module_->memo, .target = module_->subject.target, .imports = false});
}

// A target drags in what depends on it, and only the plan has the live tags, with their break-glass keys.
// Returns whether the plan would delete something that must stay.
bool Dismantling::spare_protected_parts() {
  std::vector<std::string> dragged;
  bool spared = false;
  for (const PlannedChange& change : plan_->changes) {
    if (change.verb != PlannedChange::Verb::remove) continue;
    const bool was_doomed = choices_.contains(change.address) && choices_[change.address].teardown == Teardown::remove;
    if (!change.deposed) module_->recognise(change.address, change.type, change.before, change.before);
    module_->memo.parts[change.address].type = change.type;
    choose(change.address, change.before);
    if (choices_[change.address].teardown == Teardown::remove) continue;
    spared = true;
    if (was_doomed) continue;
    dragged.push_back(change.address);
    dragged_[change.address] = change.before;
  }
  module_->forget(dragged);
  return spared;
}

void Dismantling::plan_deletes() {
  for (std::size_t plans = 0; plans <= 2 * choices_.size(); ++plans) {
    std::vector<std::string> flags = {"-destroy"};
    for (const std::string& address : chosen(Teardown::remove)) {
      if (!module_->attributes_in_state(address).is_null()) flags.push_back("-target=" + address);
    }
    plan_.reset();
    if (flags.size() == 1) return;
    if (flags.size() > choices_.size()) flags.resize(1);  // everything goes
    plan_ = module_->workspace().plan(overlay(), flags);
    if (!spare_protected_parts()) return;
  }
  fail(ErrorKind::terminal, "tofu's plan goes on deleting parts of the module that must stay");
}

Preview Dismantling::preview() const {
  Preview preview;
  for (const auto& [address, choice] : choices_) {
    preview.changes.push_back(describe_teardown(address, module_->memo.parts.at(address), choice));
  }
  return preview;
}

void Dismantling::release_dragged_parts(Writer& writer) {
  for (const auto& [address, attributes] : dragged_) {
    Part& part = module_->memo.parts.at(address);
    if (choices_.at(address).teardown == Teardown::release) module_->estate.release(part, attributes);
    part.entries.clear();
  }
  if (!dragged_.empty()) writer.journal();
}

Written Dismantling::write(const Change& change) {
  Memo& memo = module_->memo;
  Writer writer(*module_, change.journal);
  release_dragged_parts(writer);
  writer.remove_twins();
  for (const std::string& address : strays_) writer.remove_stray(address);
  writer.use_backend();
  if (plan_ && memo.has_backend()) plan_deletes();
  if (plan_) writer.apply_saved_plan(*plan_);
  for (const std::string& address : chosen(Teardown::release)) writer.release(address);

  // A backend's state keeps what it had before graft came, and loses what graft put there.
  if (memo.has_backend()) {
    std::vector<std::string> imported;
    for (const auto& [address, part] : memo.parts) {
      if (!part.inherited) imported.push_back(address);
    }
    module_->forget(imported);
    writer.use_backend();
    if (!memo.lock_attempts.empty()) writer.clear_stale_lock();
  }
  return {.observed = {.presence = Presence::absent}, .warnings = std::move(writer.warnings)};
}

}  // namespace graft::terraform
