#include "backends/terraform/module/writer.h"

namespace graft::terraform {

Writer::Writer(Module& module, std::function<void(const Value&)> journal)
    : module_(module),
      journal_(std::move(journal)),
      lock_(
          module.memo.lock_attempts, [this] { this->journal(); },
          [&module](const std::string& id) { module.workspace().force_unlock(id); }) {}

void Writer::journal() const { journal_(to_value(module_.memo)); }

void Writer::with_lock(const std::function<void()>& command) {
  if (module_.memo.has_backend()) return lock_.run(command);
  journal();
  command();
}

void Writer::use_backend() {
  if (!module_.memo.has_backend()) return;
  Workspace& workspace = module_.workspace();
  workspace.use_backend();
  if (workspace.has_unpushed_edits()) with_lock([&] { workspace.push_state(); });
}

void Writer::clear_stale_lock() {
  with_lock([this] { module_.workspace().try_lock(); });
}

// tofu saves its state only now and then, so the id of what could not be found again is journalled as it comes.
void Writer::on_event(const Value& event) {
  const Value& hook = event["hook"];
  const std::string& address = hook["resource"]["addr"].str();
  if (event["type"].str() == "apply_start") {
    const bool is_first = started.empty();
    started.insert(address);
    if (is_first && module_.memo.has_backend() && lock_.note_taken()) journal();
  }
  if (event["type"].str() != "apply_complete") return;
  finished.insert(address);
  const auto part = module_.memo.parts.find(address);
  if (hook["action"].str() != "create" || part == module_.memo.parts.end() || !part->second.pending) return;
  made_.insert(address);
  PendingCreate& pending = *part->second.pending;
  if (pending.was_free || exists_only_in_state(part->second.type) || !hook["id_value"].is_string()) return;
  pending.id = hook["id_value"].str();
  journal();
}

void Writer::take_outcome(const Plan& plan) {
  for (const PlannedChange& change : plan.changes) {
    // A create that failed half-way leaves a tainted object in the state.
    const bool was_absent = module_.attributes_in_state(change.address).is_null();
    if (change.verb == PlannedChange::Verb::create && was_absent && started.contains(change.address)) {
      made_.insert(change.address);
    }
  }
  const Parts before = module_.memo.parts;
  module_.take_state(std::exchange(made_, {}));
  for (const PlannedChange& change : plan.changes) {
    const bool in_state = !module_.attributes_in_state(change.address).is_null();
    // An update may change the id, and it is still the same object.
    if (change.verb == PlannedChange::Verb::update && in_state) {
      Part& part = module_.memo.parts.at(change.address);
      Part same = before.at(change.address);
      std::tie(same.id, same.uid, same.import_id) = std::tuple(part.id, part.uid, "");
      part = std::move(same);
    }
    const bool leaves = change.verb == PlannedChange::Verb::remove || change.verb == PlannedChange::Verb::forget;
    if (leaves && !change.deposed && !in_state) module_.memo.parts.erase(change.address);
  }
  journal();
}

void Writer::apply_saved_plan(const Plan& plan) {
  started.clear();
  finished.clear();
  try {
    with_lock([&] { module_.workspace().apply([this](const Value& event) { on_event(event); }); });
  } catch (const Failure&) {
    take_outcome(plan);
    throw;
  }
  take_outcome(plan);
}

void Writer::release(const std::string& address) {
  Part& part = module_.memo.parts.at(address);
  const Value& attributes = module_.attributes_in_state(address);
  if (!attributes.is_null() || !part.import_id.empty()) module_.estate.release(part, attributes);
  part.entries.clear();
}

void Writer::remove_stray(const std::string& address) {
  module_.estate.remove(module_.memo.parts.at(address));
  module_.memo.parts.erase(address);
}

void Writer::remove_twins() {
  for (auto& [address, part] : module_.memo.parts) {
    const bool exists = !part.import_id.empty() || !module_.attributes_in_state(address).is_null();
    if (!part.pending || !exists) continue;
    try {
      if (!part.pending->token.empty()) module_.estate.remove_twins(part);
    } catch (const Failure& failure) {
      if (failure.error().kind == ErrorKind::transient) throw;
      warnings.push_back(fmt::format("{} was not checked for a twin: {}", address, failure.error().message));
    }
    part.pending.reset();
  }
}

}  // namespace graft::terraform
