#include <algorithm>

#include "backends/kubernetes/draft.h"
#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/refusals.h"
#include "backends/kubernetes/strategy.h"
#include "backends/kubernetes/task.h"
#include "core/json_writer.h"
#include "core/path.h"

namespace graft::kubernetes {
namespace {

constexpr std::size_t most_listed_leaves = 24;

Value without_identity(Value manifest) {
  manifest.erase("apiVersion");
  manifest.erase("kind");
  if (manifest["metadata"].is_map()) {
    Value& metadata = manifest.edit("metadata");
    metadata.erase("name");
    metadata.erase("namespace");
    if (metadata.size() == 0) manifest.erase("metadata");
  }
  return manifest;
}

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

void note_settled(const Task& task, const std::vector<Difference>& settled, const BackendState& state,
                  Preview& preview) {
  constexpr std::size_t longest_quote = 80;
  for (const Difference& difference : settled) {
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

// The preview of an update that has something to change, or a claim to give up.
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
        draft_(draft_update(task.subject, contrast_, live_, owners_, state_, edits_)),
        switch_(StrategySwitch::among(contrast_.open, task.address, task.subject.body, live_, owners_)) {}

  Preview make(bool has_dropped_claims) {
    if (!contrast_.open.empty() || !draft_.removals.empty()) ask_server();
    for (const Difference& difference : contrast_.open) add_difference(difference);
    preview_.changes.insert(preview_.changes.end(), draft_.removals.begin(), draft_.removals.end());
    if (switch_) {
      const Field settings = switch_->settings();
      preview_.changes.push_back(
          {path_of(settings, live_), *find_field(live_, settings), {}, "the new strategy has none"});
    }
    for (const EntryEdit& edit : edits_) add_edit(edit);
    note_settled(task_, contrast_.settled, state_, preview_);
    note_shared_entries(task_.change.edits, owners_, preview_);
    note_other_tools();

    preview_.bookkeeping = has_dropped_claims;
    if (!preview_.changes.empty() || !edits_.empty()) {
      preview_.planned = planned();
      if (task_.subject.lifecycle.update && !was_created(task_.subject, task_.change.observed))
        state_.has_written = true;
    }
    state_.creates_bare = false;
    preview_.memo = state_.write();
    return std::move(preview_);
  }

 private:
  // Only a dry run shows what defaults and admission make of a value, and which fields cannot change.
  void ask_server() {
    if (draft_.applied.contains_unknown()) {
      preview_.immutable = usually_immutable(task_.address, contrast_.open);
      return;
    }
    Value body = draft_.applied;
    body.edit("metadata").set("uid", live_["metadata"]["uid"]);
    if (switch_) switch_->undo_in(body);
    try {
      Value result = task_.client.call(task_.apply(*detail_of(task_.change.observed).resource, body, true));
      if (switch_) switch_->make_in(result);
      settle_by(result);
      result.edit("metadata").erase("managedFields");
      mark_secrets(result, task_.address);
      draft_.planned = std::move(result);
    } catch (const kube::ApiFailure& failure) {
      preview_.immutable = immutable_paths(failure, contrast_.open);
      if (!preview_.immutable.empty()) return;
      if (missed_precondition(failure)) fail_changed(task_.address);
      const bool cannot_try = failure.code() == 403 || lacks_dry_run(failure);
      if (!cannot_try && !task_.subject.awaits_dependency && task_.subject.lifecycle.update) throw;
      if (!task_.subject.lifecycle.update) {
        std::erase_if(contrast_.open, [](const Difference& each) { return each.kind == Difference::Kind::doubtful; });
      }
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

    const bool is_held = take(difference.path, difference.field, difference.drops_items);
    const bool is_unclaimed = !is_held && !touches(owners_.ours(), difference.field);
    if (is_unclaimed && difference.drops_items && difference.live != difference.type->fallback) {
      preview_.conflicts.push_back({difference.path, "the cluster", "", true});
    }
    // On an object that graft made, a value that nobody holds is a default, and comes back when the field is removed.
    if (difference.live.is_null() || (is_unclaimed && was_created(task_.subject, task_.change.observed))) {
      add_fields(state_.added, difference.field, difference.declared, *difference.type);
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
      if (holder.same_stack) continue;
      const std::optional<StackName> stack = FieldManager::stack_of(holder.name());
      preview_.conflicts.push_back({path, holder.name(), stack ? stack->str() : "", drops_items});
      if (stack) continue;
      auto loan = std::find_if(state_.loans.begin(), state_.loans.end(),
                               [&](const Loan& each) { return each.lender == holder.identity(); });
      if (loan == state_.loans.end()) loan = state_.loans.insert(loan, {holder.identity()});
      loan->fields.insert(field);
    }
    return is_held;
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
    Value object = std::move(draft_.planned);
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
  Draft draft_;
  std::optional<StrategySwitch> switch_;
  Preview preview_;
};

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
    add_fields(state.added, {}, fields, *task.type());
    state.added.erase({"f:metadata"});
  }
  preview.memo = state.write();
  return preview;
}

Preview preview_update(const Task& task) {
  const Observation& observed = task.change.observed;
  const BackendState state = BackendState::read_without_fields(stored_state_of(task.subject, observed));
  const std::shared_ptr<const Type> type = task.type();
  Contrast found = contrast(task.subject, task.address, *type, observed.value, state);
  // Claims that this ledger knows nothing of are left until there is something to write anyway.
  const bool has_dropped_claims =
      (state.has_written || was_created(task.subject, observed)) && !task.subject.body.contains_unknown() &&
      FieldOwners::any_outside(detail_of(observed).managed_fields, task.manager, task.subject.body);
  const bool may_drop = has_dropped_claims || task.subject.body.contains_unknown();
  if (!found.open.empty() || !task.change.edits.empty() || may_drop) {
    return UpdatePreview(task, *type, std::move(found)).make(has_dropped_claims);
  }
  Preview preview;
  note_settled(task, found.settled, state, preview);
  return preview;
}

Preview preview_release(const Task& task) {
  const Value& managed_fields = detail_of(task.change.observed).managed_fields;
  Preview preview{.bookkeeping = FieldOwners::any_by(managed_fields, task.manager)};
  note_shared_entries(task.change.edits, FieldOwners(managed_fields, task.manager), preview);
  return preview;
}

}  // namespace graft::kubernetes
