#include "backends/terraform/module/writer.h"

#include <algorithm>

#include "backends/provider/collections.h"
#include "backends/provider/meaning.h"
#include "backends/provider/pointers.h"
#include "clients/plugin/classify_error.h"
#include "core/json_writer.h"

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
    const bool is_first = started_.empty();
    started_.insert(address);
    if (is_first && module_.memo.has_backend() && lock_.note_taken()) journal();
  }
  if (event["type"].str() != "apply_complete") return;
  const auto part = module_.memo.parts.find(address);
  if (hook["action"].str() != "create" || part == module_.memo.parts.end() || !part->second.pending) return;
  made_.insert(address);
  PendingCreate& pending = *part->second.pending;
  if (pending.was_free || exists_only_in_state(part->second.type) || !hook["id_value"].is_string()) return;
  pending.id = hook["id_value"].str();
  journal();
}

void Writer::note_items(const PlannedChange& change) {
  const std::optional<provider::ResourceType> type = module_.objects.type_of(change.type);
  for (Difference& difference : module_.differences(change)) {
    if (difference.cause != Difference::Cause::items || (type && provider::collection_at(*type, difference.path)))
      continue;
    if (difference.after.contains_unknown())
      difference.after = module_.attributes_in_state(change.address)[difference.attribute];
    for (const Value& item : added_items(difference)) {
      module_.memo.parts.at(change.address).items.insert(digest_of_item(item, module_.memo.salt));
    }
  }
}

void Writer::note_turns(const PlannedChange& change) {
  PartMemo& part = module_.memo.parts.at(change.address);
  if (part.is_made) return;
  provider::UpdatePlan update;
  Value ended;
  for (const Difference& difference : module_.differences(change)) {
    const Path path = Path::parse(difference.path);
    const Value* written = path.find_in(module_.attributes_in_state(change.address));
    if (difference.cause != Difference::Cause::argument || difference.attribute == "tags") continue;
    if (written != nullptr && !provider::is_blank(*written)) {
      update.changes.push_back({path, difference.path, difference.before, *written});
    } else if (difference.is_material()) {
      ended.set(difference.path, difference.before);
    }
  }
  for (const provider::Difference& each : update.changes) update.ended.set(each.field, ended);
  provider::BackendState turns{.turned = part.turned};
  provider::remember_turns(update, turns);
  part.turned = turns.turned;
}

// An intent that is left behind would claim a namesake that someone makes later. Only a token cannot.
void Writer::withdraw_unmade(const Plan& plan, const Failure& failure) {
  const auto* from_tofu = dynamic_cast<const TofuFailure*>(&failure);
  // A tofu that died may not have told of all that it began.
  if (from_tofu != nullptr ? from_tofu->diagnostics().empty() : !started_.empty()) return;
  std::set<std::string> refused;
  for (const Value& diagnostic : from_tofu != nullptr ? from_tofu->diagnostics() : Value::Items()) {
    const std::string text = diagnostic["summary"].str() + ": " + diagnostic["detail"].str();
    const ErrorKind kind = plugin::classify_error(text, {.creates = true}).kind;
    if (kind != ErrorKind::transient) refused.insert(diagnostic["address"].str());
  }
  for (const PlannedChange& change : plan.changes) {
    if (!change.makes_object() || (started_.contains(change.address) && !refused.contains(change.address))) continue;
    PartMemo& part = module_.memo.parts.at(change.address);
    if (part.pending && !part.is_made && part.pending->token.empty() && !part.pending->resumes) part.pending.reset();
  }
}

void Writer::take_outcome(const Plan& plan) {
  for (const PlannedChange& change : plan.changes) {
    // A create that failed half-way leaves a tainted object in the state.
    const bool was_absent = module_.attributes_in_state(change.address).is_null();
    if (change.verb == PlannedChange::Verb::create && was_absent && started_.contains(change.address)) {
      made_.insert(change.address);
    }
  }
  const PartMemos before = module_.memo.parts;
  module_.take_state(made_);
  for (const PlannedChange& change : plan.changes) {
    const bool in_state = !module_.attributes_in_state(change.address).is_null();
    // An update may change the id, and it is still the same object.
    if (change.verb == PlannedChange::Verb::update && in_state) {
      PartMemo& part = module_.memo.parts.at(change.address);
      PartMemo same = before.at(change.address);
      std::tie(same.id, same.uid, same.import_id) = std::tuple(part.id, part.uid, "");
      part = std::move(same);
      note_items(change);
      note_turns(change);
    }
    if (made_.contains(change.address) && in_state && !change.deposed) {
      PartMemo& part = module_.memo.parts.at(change.address);
      const Value& attributes = module_.attributes_in_state(change.address);
      if (part.pending) part.evidence = module_.objects.evidence_of(part, attributes, module_.fields_of(change), true);
    }
    const bool leaves = change.verb == PlannedChange::Verb::remove || change.verb == PlannedChange::Verb::forget;
    // One that waits outside the state was never tofu's to delete.
    const auto earlier = before.find(change.address);
    const bool waits = earlier != before.end() && !earlier->second.import_id.empty();
    if (leaves && !change.deposed && !in_state && !waits) module_.memo.parts.erase(change.address);
  }
}

void Writer::apply_saved_plan(const Plan& plan) {
  started_.clear();
  made_.clear();
  try {
    with_lock([&] {
      for (std::string& warning : module_.workspace().apply([this](const Value& event) { on_event(event); })) {
        warnings.push_back(std::move(warning));
      }
    });
  } catch (const Failure& failure) {
    take_outcome(plan);
    withdraw_unmade(plan, failure);
    journal();
    throw;
  }
  take_outcome(plan);
  journal();
}

std::set<std::string> Writer::let_go(const Change& change) {
  const std::vector<Departure>& departures = change.departures;
  std::set<std::string> doomed;
  std::set<std::string> going;  // their ids
  for (const Departure& departure : departures) {
    if (departure.teardown != Teardown::remove) continue;
    const Value& attributes = module_.attributes_in_state(departure.address);
    if (!attributes.is_null()) doomed.insert(departure.address);
    going.insert({module_.memo.parts.at(departure.address).id, attributes["arn"].str(), attributes["name"].str()});
  }
  for (const Departure& departure : departures) {
    if (departure.teardown ? departure.teardown != Teardown::release : !change.stays) continue;
    const std::vector<std::string> left = module_.objects.edit_entries(
        module_.memo.parts.at(departure.address), module_.attributes_in_state(departure.address), departure,
        [&](const std::string& id) { return going.contains(id) || change.also_deletes(id); });
    for (const std::string& path : left) {
      warnings.push_back(
          fmt::format("{}.{} is left as it is: it cannot be set back in place", departure.address, path));
    }
  }
  return doomed;
}

// The state is what knows their order, so each goes before those whose id it holds.
void Writer::remove_strays(const std::vector<Departure>& departures) {
  PartMemos& parts = module_.memo.parts;
  std::map<std::string, std::string> texts;
  for (const Departure& departure : departures) {
    const auto part = parts.find(departure.address);
    if (departure.teardown != Teardown::remove || part == parts.end() || part->second.import_id.empty()) continue;
    texts[departure.address] = to_json(module_.objects.read_again(part->second, {}));
  }
  while (!texts.empty()) {
    auto next = std::ranges::find_if(texts, [&](const auto& stray) {
      return std::ranges::none_of(texts, [&](const auto& other) {
        return other.first != stray.first && other.second.find(to_json(parts.at(stray.first).id)) != std::string::npos;
      });
    });
    if (next == texts.end()) next = texts.begin();
    module_.objects.remove(parts.at(next->first));
    parts.erase(next->first);
    texts.erase(next);
  }
}

void Writer::remove_twins() {
  for (auto& [address, part] : module_.memo.parts) {
    const bool exists = !part.import_id.empty() || !module_.attributes_in_state(address).is_null();
    if (!part.pending || !exists) continue;
    try {
      if (!part.pending->token.empty()) module_.objects.remove_twins(part, module_.attributes_in_state(address));
    } catch (const Failure& failure) {
      if (failure.error().kind == ErrorKind::transient) throw;
      warnings.push_back(fmt::format("{} was not checked for a twin: {}", address, failure.error().message));
    }
    part.pending.reset();
  }
}

}  // namespace graft::terraform
