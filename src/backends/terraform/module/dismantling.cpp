#include "backends/terraform/module/dismantling.h"

#include <algorithm>

#include "backends/provider/proof.h"
#include "backends/terraform/module/convergence.h"
#include "backends/terraform/module/planner.h"
#include "backends/terraform/module/writer.h"
#include "core/workers.h"

namespace graft::terraform {

Dismantling::Dismantling(std::unique_ptr<Module> module) : module_(std::move(module)) {
  module_->check_places();
  // With the state in the ledger, tofu need not run if nothing is to be deleted.
  if (module_->memo.has_backend()) {
    module_->workspace();
  } else {
    module_->take_state();
  }
  find_parts_outside_state();
  for (const auto& [address, part] : module_->memo.parts) {
    if (!module_->attributes_in_state(address).is_null() && may_remove(address)) targeted_.insert(address);
  }
  planned_deletes_ = plan_deletes(targeted_);
  look_at_parts();
}

// As far as the ledger can say. The live object may yet forbid it.
bool Dismantling::may_remove(const std::string& address) const {
  return module_->subject.parts->leeway_of(module_->part_at(address, Value::map(), {})).may_remove;
}

// What a killed tofu made is found as an apply would find it. It is imported, so that tofu deletes in the right order.
void Dismantling::find_parts_outside_state() {
  const PartMemos& parts = module_->memo.parts;
  const bool needs_search = std::ranges::any_of(parts, [&](const auto& entry) {
    return entry.second.pending || (!entry.second.import_id.empty() && may_remove(entry.first));
  });
  if (!needs_search) return;
  Planner planner(*module_, true);
  planner.settle();
  for (const PlannedChange& change : planner.plan().changes) {
    const std::string import_id = parts.at(change.address).import_id;
    if (import_id.empty() || change.before.is_null() || !may_remove(change.address)) continue;
    // An import would give a database the option to skip its final snapshot.
    if (provider::type_holds_data(change.type) || change.verb == PlannedChange::Verb::remove) continue;
    module_->workspace().import(overlay(), change.address, import_id);
  }
  module_->take_state();
}

Overlay Dismantling::overlay() const {
  return make_overlay(module_->workspace().configuration(),
                      {.memo = module_->memo, .target = module_->subject.target, .imports = false});
}

// Gives what the plan deletes. A target drags in what depends on it.
std::set<std::string> Dismantling::plan_deletes(const std::set<std::string>& addresses) {
  plan_.reset();
  if (addresses.empty()) return {};
  const bool all_go = std::ranges::all_of(module_->memo.parts, [&](const auto& entry) {
    return addresses.contains(entry.first) || module_->attributes_in_state(entry.first).is_null();
  });
  std::vector<std::string> flags = {"-destroy"};
  for (const std::string& address : all_go ? std::set<std::string>() : addresses) flags.push_back("-target=" + address);
  plan_ = module_->workspace().plan(overlay(), flags);
  std::erase_if(plan_->changes, [](const PlannedChange& change) { return change.verb != PlannedChange::Verb::remove; });
  std::set<std::string> deleted;
  for (const PlannedChange& change : plan_->changes) {
    if (!change.deposed) module_->recognise(change.address, change.type, change.before);
    module_->memo.parts[change.address].type = change.type;
    deleted.insert(change.address);
  }
  return deleted;
}

// tofu's plan has read its targets, and not what they drag in.
void Dismantling::look_at_parts() {
  std::map<std::string, Value> live;
  for (const PlannedChange& change : plan_ ? plan_->changes : std::vector<PlannedChange>()) {
    if (!change.deposed || !live.contains(change.address)) live[change.address] = change.before;
  }
  std::vector<std::string> unread;
  for (const auto& [address, part] : module_->memo.parts) {
    const bool may_exist = !module_->attributes_in_state(address).is_null() || !part.import_id.empty();
    if (!may_exist || targeted_.contains(address)) continue;
    live.emplace(address, Value());
    unread.push_back(address);
  }
  parallel_for(unread.size(), lookups_at_once, [&](std::size_t index) {
    const std::string& address = unread[index];
    live.at(address) =
        module_->objects.read_again(module_->memo.parts.at(address), module_->attributes_in_state(address));
  });
  for (const auto& [address, attributes] : live) {
    if (!attributes.is_null()) parts_.push_back(module_->part_at(address, attributes, {}));
  }
}

Observation Dismantling::observation() const { return present_module({}, parts_); }

// The next plan imports them again.
void Dismantling::keep_outside_state(const std::vector<std::string>& addresses) {
  for (const std::string& address : addresses) {
    PartMemo& part = module_->memo.parts.at(address);
    part.import_id = module_->objects.import_id_of(part, module_->attributes_in_state(address));
    if (part.import_id.empty()) {
      fail(ErrorKind::terminal, address + " depends on a part that would be deleted, and exists only in the state",
           "apply the earlier declaration instead");
    }
  }
}

Written Dismantling::stay(const Change& change, Writer& writer) {
  std::vector<std::string> left;
  for (const Departure& departure : change.departures) {
    if (departure.teardown) left.push_back(departure.address);
  }
  if (!left.empty()) {
    module_->forget(left);
    writer.use_backend();
  }
  for (const std::string& address : left) module_->memo.parts.erase(address);
  return {present_module({}, {}), to_value(module_->memo), std::move(writer.warnings)};
}

Written Dismantling::write(const Change& change) {
  ModuleMemo& memo = module_->memo;
  Writer writer(*module_, change.journal);
  writer.remove_twins();
  std::set<std::string> doomed = writer.let_go(change);
  if (doomed != targeted_ && doomed != planned_deletes_) planned_deletes_ = plan_deletes(doomed);
  std::vector<std::string> dragged;
  std::ranges::set_difference(planned_deletes_, doomed, std::back_inserter(dragged));
  if (change.stays) keep_outside_state(dragged);
  if (!dragged.empty()) module_->forget(dragged);
  writer.use_backend();
  if (memo.has_backend() || !dragged.empty()) plan_deletes(doomed);
  if (plan_) {
    std::vector<Part> deleted;
    for (const PlannedChange& each : plan_->changes) {
      if (!each.deposed) deleted.push_back(module_->part_at(each.address, each.before, {}));
    }
    module_->subject.parts->begin(deleted);
    writer.apply_saved_plan(*plan_);
  }
  writer.remove_strays(change.departures);
  if (change.stays) return stay(change, writer);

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
