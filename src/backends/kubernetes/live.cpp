#include "backends/kubernetes/live.h"

#include <algorithm>

#include "backends/kubernetes/field_owners.h"
#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/readiness.h"
#include "model/keep_marks.h"

namespace graft::kubernetes {
namespace {

bool speaks_of(const Record* record, const Observation& observed) {
  return record != nullptr && (record->uid == observed.uid || observed.matches_intent);
}

bool made_by_pending_create(const Record* record, const Value& metadata, const FieldManager& manager) {
  if (record == nullptr || !record->has_pending_create()) return false;
  const Value& managed = metadata["managedFields"];
  if (FieldOwners::any_by(managed, manager)) return true;
  // The name was free, and nobody else is on record as its maker.
  return BackendState::read_without_fields(record->memo).creates_bare &&
         std::none_of(managed.items().begin(), managed.items().end(), [&](const Value& entry) {
           return entry["subresource"].is_null() && entry["time"].str() <= metadata["creationTimestamp"].str();
         });
}

std::vector<std::string> other_stacks_in(const Value& managed_fields, const FieldManager& manager) {
  std::vector<std::string> stacks;
  for (const Value& entry : managed_fields.items()) {
    if (manager.is_same_stack(entry["manager"].str())) continue;
    const std::optional<StackName> stack = FieldManager::stack_of(entry["manager"].str());
    if (stack && std::find(stacks.begin(), stacks.end(), stack->str()) == stacks.end()) stacks.push_back(stack->str());
  }
  return stacks;
}

// Helm, Argo CD and Flux read their marks from the live object. One that graft wrote beside `delete: always` has been
// overruled.
bool is_marked_to_keep(const Subject& subject, const Value& object) {
  if (!subject.body.is_null() || !subject.record) return false;
  const std::optional<std::string> mark = keep_mark_in(object);
  return mark &&
         (!subject.lifecycle.on_delete || std::ranges::count(subject.record->entries, *mark, &OwnedEntry::path) == 0);
}

// An entry that a webhook rewrites counts as met, or the engine would write it for ever. Previews report it.
void excuse_settled_entries(const Subject& subject, Observation& observed) {
  const Value& state = stored_state_of(subject, observed);
  if (state.is_null()) return;
  const std::set<std::string> settled = BackendState::read_without_fields(state).settled;
  if (settled.empty()) return;
  for (const auto& [path, digest] : unmet_entries(subject, observed.entries, subject.record->salt)) {
    if (settled.contains(digest)) observed.entries.set(path, subject.entries[path]);
  }
}

}  // namespace

const LiveDetail& detail_of(const Observation& observed) { return std::any_cast<const LiveDetail&>(observed.detail); }

Address address_of(const Subject& subject) {
  if (!subject.address.empty()) return Address::parse(subject.address);
  if (subject.record && !subject.record->address.empty()) return Address::parse(subject.record->address);
  return {};
}

Observation observation_of(const Subject& subject, const Address& address, Value object,
                           std::shared_ptr<const kube::ApiResource> resource) {
  const FieldManager manager(subject);
  Observation observed{.presence = Presence::present, .uid = object["metadata"]["uid"].str()};
  if (observed.uid.empty()) observed.uid = address.str();  // some aggregated APIs give none
  observed.matches_intent = made_by_pending_create(subject.record.get(), object["metadata"], manager);
  LiveDetail detail{std::move(resource), object["metadata"]["managedFields"]};
  object.edit("metadata").erase("managedFields");
  mark_secrets(object, address);

  observed.entries = entries_of(object, address);
  observed.overrides = lifecycle_keys_in(object["metadata"]["annotations"]);
  if (is_marked_to_keep(subject, object)) observed.overrides.set("delete", "abandon");
  if (!subject.lifecycle.exclusive.empty()) observed.reserved = reserved_entries(object);
  observed.other_stacks = other_stacks_in(detail.managed_fields, manager);
  observed.terminating = !object["metadata"]["deletionTimestamp"].is_null();
  observed.unready = why_unready(object, address);
  observed.value = std::move(object);
  observed.detail = std::move(detail);
  excuse_settled_entries(subject, observed);
  return observed;
}

const Value& stored_state_of(const Subject& subject, const Observation& observed) {
  static const Value none;
  return speaks_of(subject.record.get(), observed) ? subject.record->memo : none;
}

bool was_created(const Subject& subject, const Observation& observed) {
  return speaks_of(subject.record.get(), observed) && subject.record->origin == Origin::created;
}

std::vector<std::pair<std::string, std::string>> unmet_entries(const Subject& subject, const Value& live_entries,
                                                               const std::string& salt) {
  std::vector<std::pair<std::string, std::string>> unmet;
  for (const auto& [path, declared] : subject.entries.members()) {
    const Value& live = live_entries[path];
    if (live == declared || subject.lifecycle.is_initial(path)) continue;
    unmet.emplace_back(path, salted_digest(salt, Value::list({path, live, declared})));
  }
  return unmet;
}

}  // namespace graft::kubernetes
