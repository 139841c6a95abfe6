#include <algorithm>

#include "backends/kubernetes/advice.h"
#include "backends/kubernetes/draft.h"
#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/merge.h"
#include "backends/kubernetes/refusals.h"
#include "backends/kubernetes/succession.h"
#include "backends/kubernetes/task.h"
#include "backends/kubernetes/trial.h"
#include "core/json_writer.h"
#include "core/path.h"
#include "core/secrets.h"

namespace graft::kubernetes {
namespace {

constexpr std::size_t most_listed_leaves = 24;

void list_fields(const Value& value, const std::string& path, int depth, std::vector<FieldChange>& changes) {
  if (depth > 0 && value.is_map() && !value.sensitive() && (value.size() != 0 || path.empty())) {
    for (const Member& member : value.members())
      list_fields(member.value, child_path(path, member.key), depth - 1, changes);
  } else if (depth > 0 && value.is_list() && value.size() != 0 && value.items().front().is_map()) {
    for (std::size_t at = 0; at < value.size(); ++at)
      list_fields(value.items()[at], child_path(path, at), depth - 1, changes);
  } else {
    changes.push_back({path, {}, value});
  }
}

void note_settled(const Task& task, const Contrast& contrast, const BackendState& state, Preview& preview) {
  constexpr std::size_t longest_quote = 80;
  preview.notes.insert(preview.notes.end(), contrast.notes.begin(), contrast.notes.end());
  for (const Difference& difference : contrast.settled) {
    if (difference.kind == Difference::Kind::doubtful) continue;
    const std::string live = to_json(difference.live);
    preview.notes.push_back(fmt::format("{} stays {}: the server changes what is declared", difference.path,
                                        live.size() <= longest_quote ? live : "as it is"));
  }
  if (state.settled.empty()) return;
  const Value live = entries_of(task.change.observed.value, task.address);
  for (const auto& [path, digest] : unmet_entries(task.subject, live, task.change.salt)) {
    if (state.settled.contains(digest))
      preview.notes.push_back(path + " stays as it is: the server changes what is declared");
  }
}

void note_shared_entries(const std::vector<EntryEdit>& edits, const FieldOwners& owners, Preview& preview) {
  for (const EntryEdit& edit : edits) {
    if (edit.releases && owners.is_shared(field_at(edit.path))) {
      preview.notes.push_back(edit.path + " is left after all: another manager has set it too");
    }
  }
}

// The server takes a repeated key in some lists, such as a container's variables, and not in others.
void refuse_obstacle(const Task& task, const Type& type, const kube::ApiFailure& refusal) {
  std::optional<Error> obstacle = obstacle_to_apply(task.subject.body, type);
  if (!obstacle || std::ranges::none_of(objections_in(refusal), [](const Objection& each) {
        return each.is_duplicate || each.reason == "FieldValueRequired";
      })) {
    return;
  }
  obstacle->message += ": " + refusal.error().message;
  throw Failure(*obstacle);
}

void try_create(const Task& task, const Type& type) {
  const Value& body = task.subject.body;
  if (body.contains_unknown() || !obstacle_to_apply(body, type)) return;
  const auto resource = task.kinds.resource_of(task.address.group, task.address.kind, body["apiVersion"].str());
  try {
    if (resource) task.client.call(task.post(*resource, true));
  } catch (const kube::ApiFailure& refusal) {
    refuse_obstacle(task, type, refusal);
  }
}

// A resource that only lends a hand, or only looks, is no successor of anyone.
bool wants_advice(const Task& task) {
  const Lifecycle& lifecycle = task.subject.lifecycle;
  return lifecycle.update && !lifecycle.takeover && !lifecycle.only_contributes() &&
         !task.change.observed.overrides.contains("takeover");
}

// The preview of an update that has something to change, to give up or to say.
class UpdatePreview {
 public:
  UpdatePreview(const Task& task, const Type& type, Contrast contrast)
      : task_(task),
        type_(type),
        live_(task.change.observed.value),
        owners_(detail_of(task.change.observed).managed_fields, task.manager),
        state_(BackendState::read(stored_state_of(task.subject, task.change.observed))),
        contrast_(std::move(contrast)),
        edits_(edits_to_make(task.change.edits, owners_)),
        situation_{task.subject, live_, type, owners_, state_, edits_},
        appliers_(appliers_among(owners_, task.subject.body, live_, type, state_.loans,
                                 state_.has_taken_over || was_created(task.subject, task.change.observed))) {}

  Preview make(bool has_dropped_claims) {
    removals_ = dropped_additions(situation_);
    if (task_.change.takes_over) take_over();
    add_removals(removals_, predecessors(situation_, contrast_.open));
    add_removals(removals_, copies_of(removals_, situation_));
    if (!contrast_.open.empty() || !removals_.empty()) ask_server();
    if (planned_.is_null()) planned_ = draft_update(situation_, contrast_, removals_).planned;

    for (const Difference& difference : contrast_.open) add_difference(difference);
    for (const Removal& removal : removals_) add_removal(removal);
    for (const EntryEdit& edit : edits_) add_edit(edit);
    note_settled(task_, contrast_, state_, preview_);
    note_survivors();
    note_other_tools();
    if (wants_advice(task_)) advise();

    preview_.bookkeeping = has_dropped_claims;
    if (!preview_.changes.empty() || !edits_.empty()) {
      preview_.planned = planned();
      if (task_.subject.lifecycle.update && !was_created(task_.subject, task_.change.observed))
        state_.has_written = true;
    } else {
      removals_.clear();  // the server would put each back
      if (task_.change.takes_over) state_.has_stale_leftovers = false;
      if (!has_dropped_claims && !task_.subject.body.contains_unknown())
        state_.footprint = task_.footprint(live_, type_);
    }
    state_.creates_bare = false;
    preview_.memo = state_.write();
    preview_.detail = UpdateDetail{std::move(removals_), std::move(appliers_)};
    return std::move(preview_);
  }

 private:
  void take_over() {
    const Removals leftovers = leftovers_of(situation_, appliers_);
    const std::string digest = digest_of_leftovers(leftovers, live_, true);
    const bool are_defaults = digest == state_.leftovers && !state_.has_stale_leftovers;
    // A default may follow from a declared value, so with any change they are all made anew.
    if (!are_defaults || !contrast_.open.empty() || !edits_.empty() || !removals_.empty())
      add_removals(removals_, leftovers);
    state_.leftovers = digest;
    state_.has_stale_leftovers = true;
    if (appliers_.empty() || !task_.subject.lifecycle.update || task_.subject.body.contains_unknown()) return;
    // From now on a dropped field goes, as it would from an object that graft made.
    state_.has_taken_over = true;
    add_fields(state_.added, {}, without_identity(without_entries(task_.subject.body, task_.address)), type_);
    state_.added.erase({"f:metadata"});
    for (const Member& entry : task_.subject.entries.members()) {
      if (shown_path(entry.key, task_.subject.body) == entry.key) state_.added.insert(field_at(entry.key));
    }
  }

  void ask_server() {
    if (contrast_.enforced.contains_unknown() || task_.subject.entries.contains_unknown()) {
      preview_.immutable = usually_immutable(task_.address, contrast_.open);
      return;
    }
    Trial trial = negotiate(
        removals_,
        [&](const Removals& removals) { return try_draft(task_, draft_update(situation_, contrast_, removals)); },
        [&](const kube::ApiFailure& refusal, const Removals& removals) {
          return suspects_of(refusal, situation_, contrast_.open, removals);
        });
    if (trial.refusal) return take_refusal(*trial.refusal);
    settle_by(trial.result);
    trial.result.edit("metadata").erase("managedFields");
    mark_secrets(trial.result, task_.address);
    planned_ = std::move(trial.result);
  }

  void take_refusal(const kube::ApiFailure& refusal) {
    std::vector<Difference> changed = contrast_.open;
    for (const Removal& removal : removals_) changed.push_back({.path = path_of(removal.field, live_)});
    preview_.immutable = immutable_paths(refusal, changed);
    if (!preview_.immutable.empty()) return;
    const bool cannot_try = refusal.code() == 403 || lacks_dry_run(refusal);
    if (!cannot_try && !task_.subject.awaits_dependency && task_.subject.lifecycle.update) {
      refuse_obstacle(task_, type_, refusal);
      throw kube::ApiFailure(refusal);
    }
    if (!task_.subject.lifecycle.update) {
      std::erase_if(contrast_.open, [](const Difference& each) { return each.kind == Difference::Kind::doubtful; });
    }
  }

  void settle_by(const Value& result) {
    std::set<std::string> surviving;
    for (const Difference& difference : differences(contrast_.enforced, result, type_))
      surviving.insert(difference.digest());
    std::erase_if(contrast_.open, [&](const Difference& difference) {
      if (!surviving.contains(difference.digest())) return false;
      state_.settled.insert(difference.digest());
      contrast_.settled.push_back(difference);
      return true;
    });
  }

  void add_difference(const Difference& difference) {
    const bool reorders = difference.kind == Difference::Kind::order;
    preview_.changes.push_back(
        {difference.path, difference.live, difference.declared, reorders ? "the order of its items" : ""});
    if (reorders || (difference.declared.is_unknown() && difference.type->merges(difference.live))) return;
    if (difference.live.is_list() && difference.type->merges(difference.live)) return add_repeats(difference);

    const bool drops_items = state_.footprint.drops_foreign_items(difference);
    const bool is_held = take(difference.path, difference.field, drops_items);
    const bool is_unclaimed = !is_held && !touches(owners_.ours(), difference.field);
    if (is_unclaimed && drops_items && difference.live != difference.type->fallback) {
      preview_.conflicts.push_back({difference.path, "the cluster", "", true});
    }
    // On an object that graft made, a value that nobody holds is a default, and comes back when the field is removed.
    if (difference.live.is_null() || (is_unclaimed && was_created(task_.subject, task_.change.observed))) {
      add_fields(state_.added, difference.field, difference.declared, *difference.type);
    }
  }

  // A list that differs whole because of a repeated key still has an owner for each key.
  void add_repeats(const Difference& difference) {
    const Type& list = *difference.type;
    FieldSet seen;
    for (const Value& item : difference.declared.items()) {
      Field field = difference.field;
      field.push_back(item_step(item, list));
      const Value before = items_with_key_of(item, difference.live, list);
      if (!seen.insert(field).second) continue;
      if (before.size() == 0) {
        add_fields(state_.added, field, list.keys.empty() ? Value() : item, list.item());
      } else if (!is_alike(items_with_key_of(item, difference.declared, list), before, list)) {
        take(difference.path, field, false);
      }
    }
  }

  // What the server puts back is its default.
  void add_removal(const Removal& removal) {
    const Value& before = *find_field(live_, removal.field);
    const Value* after = find_field(planned_, removal.field);
    if (after != nullptr && *after == before) return;
    const std::string path = path_of(removal.field, live_);
    const bool is_default = after != nullptr && *after != Value::list();
    preview_.changes.push_back(
        {path, before, is_default ? *after : Value(), is_default ? "back to the server's default" : removal.note});
    if (!removal.is_contested) return;
    for (const Holder& holder : owners_.others()) {
      if (holder.holds(removal.field) && !is_succeeded(holder)) add_conflict(path, holder, false);
    }
  }

  void add_edit(const EntryEdit& edit) {
    if (!edit.releases) take(edit.path, field_at(edit.path), false);
    const bool is_frozen = live_["immutable"].is_true() && !path_within(edit.path, "metadata");
    if (is_frozen) preview_.immutable.push_back(edit.path);
  }

  // Notes the field's holders as conflicts, and as lenders. Returns whether it has any.
  bool take(const std::string& path, const Field& field, bool drops_items) {
    bool is_held = false;
    for (const Holder& holder : owners_.others()) {
      if (!touches(holder.fields, field)) continue;
      is_held = true;
      if (is_succeeded(holder)) continue;
      add_conflict(path, holder, drops_items);
      if (FieldManager::stack_of(holder.name())) continue;
      auto loan = std::find_if(state_.loans.begin(), state_.loans.end(),
                               [&](const Loan& each) { return each.lender == holder.identity(); });
      if (loan == state_.loans.end()) loan = state_.loans.insert(loan, {holder.identity()});
      loan->fields.insert(field);
    }
    return is_held;
  }

  bool is_succeeded(const Holder& holder) const { return task_.change.takes_over && is_applier(holder, appliers_); }

  void add_conflict(const std::string& path, const Holder& holder, bool drops_items) {
    if (holder.same_stack) return;
    const std::optional<StackName> stack = FieldManager::stack_of(holder.name());
    preview_.conflicts.push_back({path, holder.name(), stack ? stack->str() : "", drops_items});
  }

  void note_survivors() {
    std::vector<EntryEdit> kept = task_.change.edits;
    std::erase_if(kept, [&](const EntryEdit& edit) { return is_removed(field_at(edit.path), removals_); });
    note_shared_entries(kept, owners_, preview_);
    for (const Field& field : dropped_survivors(situation_, removals_)) {
      const std::string path = path_of(field, live_);
      if (std::ranges::any_of(kept, [&](const EntryEdit& edit) { return edit.path == path; })) continue;
      preview_.notes.push_back(fmt::format("{} is no longer declared, and stays: {}",
                                           shown_path(path, task_.subject.body), why_it_stays(situation_, field)));
    }
  }

  void advise() {
    Removals leftovers = appliers_.empty() ? Removals() : without_marks(leftovers_of(situation_, appliers_));
    std::erase_if(leftovers, [&](const Removal& leftover) { return is_removed(leftover.field, removals_); });
    if (any_is_stale(task_, situation_, leftovers, state_)) preview_.advice = takeover_advice();
  }

  void note_other_tools() {
    if (preview_.conflicts.empty()) return;
    const Value& annotations = live_["metadata"]["annotations"];
    if (const std::string& release = annotations["meta.helm.sh/release-name"].str(); !release.empty()) {
      preview_.notes.push_back(
          fmt::format("the Helm release {} holds it too, and its next upgrade may undo this", release));
    } else if (annotations.contains("kubectl.kubernetes.io/last-applied-configuration")) {
      preview_.notes.emplace_back("it was last applied client-side, and the next such apply may undo this");
    }
  }

  Value planned() {
    Value object = std::move(planned_);
    if (!object["metadata"].is_map()) return object;
    Value& metadata = object.edit("metadata");
    metadata.set("resourceVersion", Value::unknown());
    if (metadata.contains("generation")) metadata.set("generation", Value::unknown());
    return object;
  }

  const Task& task_;
  const Type& type_;
  const Value& live_;
  FieldOwners owners_;
  BackendState state_;
  Contrast contrast_;
  std::vector<EntryEdit> edits_;
  Situation situation_;
  Appliers appliers_;
  Removals removals_;
  Value planned_;
  Preview preview_;
};

// Whether an earlier applier may hold something that is not declared.
bool may_have_leftovers(const Task& task) {
  const Value& managed_fields = detail_of(task.change.observed).managed_fields;
  if (task.change.takes_over) {
    return std::ranges::any_of(managed_fields.items(), may_be_applier) ||
           FieldOwners::any_outside(managed_fields, task.manager, task.subject.body);
  }
  return wants_advice(task) && std::ranges::any_of(managed_fields.items(), [&](const Value& entry) {
           return may_be_applier(entry) && !FieldOwners::is_all_declared(entry, task.subject.body);
         });
}

bool has_dropped_entries(const Subject& subject) {
  return subject.record && std::ranges::any_of(subject.record->entries, [&](const OwnedEntry& entry) {
           return !subject.entries.contains(entry.path);
         });
}

}  // namespace

Preview preview_create(const Task& task) {
  const Subject& subject = task.subject;
  const Value fields = without_identity(without_entries(subject.body, declared_address(subject.body)));
  Preview preview{.planned = subject.body};
  preview.planned.mark_open();
  BackendState state{.creates_bare = fields.size() == 0 && subject.entries.size() == 0};
  if (fields.size() != 0) {
    list_fields(fields, "", INT32_MAX, preview.changes);
    if (preview.changes.size() > most_listed_leaves) {
      preview.changes.clear();
      list_fields(fields, "", 2, preview.changes);
    }
    const std::shared_ptr<const Type> type = task.type();
    try_create(task, *type);
    add_fields(state.added, {}, fields, *type);
    state.added.erase({"f:metadata"});
  }
  preview.memo = state.write();
  return preview;
}

Preview preview_update(const Task& task) {
  const Observation& observed = task.change.observed;
  const BackendState state = BackendState::read_without_fields(stored_state_of(task.subject, observed));
  const std::shared_ptr<const Type> type = task.type();
  Contrast found = contrast(task.subject, task.address, *type, observed, state);
  // Claims that this ledger knows nothing of are left until there is something to write anyway.
  const bool has_dropped_claims =
      (state.has_written || was_created(task.subject, observed)) && !task.subject.body.contains_unknown() &&
      FieldOwners::any_outside(detail_of(observed).managed_fields, task.manager, task.subject.body);
  const bool may_drop = has_dropped_claims || task.subject.body.contains_unknown();
  const auto in_full = [&] { return UpdatePreview(task, *type, std::move(found)).make(has_dropped_claims); };
  if (!found.open.empty() || !task.change.edits.empty() || may_drop || has_dropped_entries(task.subject) ||
      may_have_leftovers(task)) {
    return in_full();
  }
  const Footprint footprint =
      task.subject.lifecycle.only_watches() ? Footprint() : task.footprint(observed.value, *type);
  if (!state.footprint.fields.empty() && footprint.fields != state.footprint.fields &&
      !task.subject.lifecycle.only_watches())
    return in_full();
  Preview preview;
  note_settled(task, found, state, preview);
  if (footprint != state.footprint) {
    BackendState renewed = BackendState::read(stored_state_of(task.subject, observed));
    renewed.footprint = footprint;
    preview.memo = renewed.write();
  }
  return preview;
}

Preview preview_release(const Task& task) {
  const Value& managed_fields = detail_of(task.change.observed).managed_fields;
  Preview preview{.bookkeeping = FieldOwners::any_by(managed_fields, task.manager)};
  note_shared_entries(task.change.edits, FieldOwners(managed_fields, task.manager), preview);
  return preview;
}

}  // namespace graft::kubernetes
