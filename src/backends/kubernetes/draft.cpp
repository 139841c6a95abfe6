#include "backends/kubernetes/draft.h"

#include <algorithm>

#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/merge.h"
#include "core/path.h"

namespace graft::kubernetes {
namespace {

// A manifest leaves a place for what a controller puts there, such as a webhook's certificate.
bool is_placeholder(const Difference& difference) {
  if (difference.kind != Difference::Kind::value || difference.live.is_null()) return false;
  if (difference.field.empty() || difference.field.back() != "f:caBundle") return difference.declared == Value::list();
  return difference.declared == Value("") || difference.declared == Value("Cg==");  // a line feed, in base64
}

// The controller that has filled a placeholder in; empty if anyone else has set it.
std::string filler_of(const Difference& difference, const Subject& subject, const Type& type,
                      const Observation& observed) {
  const BackendState state = BackendState::read(stored_state_of(subject, observed));
  if (state.footprint.had_items(difference.field)) return {};
  if (subject.lifecycle.conflict && difference.declared.is_list()) return {};
  const FieldOwners owners(detail_of(observed).managed_fields, FieldManager(subject));
  const Appliers appliers = appliers_among(owners, subject.body, observed.value, type, state.loans,
                                           state.has_taken_over || was_created(subject, observed));
  std::string filler;
  for (const Holder& holder : owners.others()) {
    if (!holder.holds(difference.field)) continue;
    if (is_applier(holder, appliers) || is_hand_edit(holder.name()) || FieldManager::stack_of(holder.name())) return {};
    filler = holder.name();
  }
  return filler;
}

void remove_from(Value& object, const Removals& removals) {
  for (const Removal& removal : removals) {
    if (!removal.successor.is_null() && find_field(object, removal.field) != nullptr)
      put_field(object, removal.field, removal.successor, {});
    erase_field(object, removal.field);
  }
}

void retain_claimed(Draft& draft, const Value& live, const FieldOwners& owners) {
  for (const Field& claim : owners.ours()) {
    const Field field = outermost_missing(draft.applied, claim);
    const Value* kept = field.empty() ? nullptr : find_field(draft.planned, field);
    const Value* before = kept != nullptr ? find_field(live, field) : nullptr;
    const bool was_emptied = before != nullptr && kept->size() == 0 && before->size() != 0;
    if (before != nullptr && !was_emptied) put_field(draft.applied, field, *kept, live);
  }
}

void add_entries(Draft& draft, const Subject& subject, const std::vector<EntryEdit>& edits) {
  for (const EntryEdit& edit : edits) {
    const Path path = Path::parse(edit.path);
    if (!edit.after) {
      path.erase_in(draft.planned);
      continue;
    }
    path.edit_in(draft.planned) = *edit.after;
    if (subject.unknown_entries.empty()) path.edit_in(draft.applied) = *edit.after;
  }
  for (const auto& [text, value] : subject.entries.members()) {
    const Path path = Path::parse(text);
    const Value* planned = path.find_in(draft.planned);
    if (planned != nullptr && *planned == value && !subject.lifecycle.is_initial(text))
      path.edit_in(draft.applied) = value;
  }
}

}  // namespace

Contrast contrast(const Subject& subject, const Address& address, const Type& type, const Observation& observed,
                  const BackendState& state) {
  const Value& live = observed.value;
  Contrast result{without_initial(without_entries(subject.body, address), live, type, subject.lifecycle.initial)};
  // The cluster writes an aggregated role's rules, whatever is sent.
  if (address.is("rbac.authorization.k8s.io", "ClusterRole") && result.enforced.contains("aggregationRule"))
    result.enforced.erase("rules");
  for (Difference& difference : differences(result.enforced, live, type)) {
    if (difference.path == "apiVersion") continue;  // the declared version is not served yet
    if (const std::string filler = is_placeholder(difference) ? filler_of(difference, subject, type, observed) : "";
        !filler.empty()) {
      result.notes.push_back(
          fmt::format("{} is declared empty, and stays as {} has filled it", difference.path, filler));
      erase_field(result.enforced, difference.field);
      continue;
    }
    const bool is_settled = !state.settled.empty() && state.settled.contains(difference.digest());
    (is_settled ? result.settled : result.open).push_back(std::move(difference));
  }
  return result;
}

std::vector<EntryEdit> edits_to_make(const std::vector<EntryEdit>& edits, const FieldOwners& owners) {
  std::vector<EntryEdit> kept = edits;
  std::erase_if(kept, [&](const EntryEdit& edit) { return edit.releases && owners.is_shared(field_at(edit.path)); });
  return kept;
}

Draft draft_update(const Situation& situation, const Contrast& contrast, const Removals& removals) {
  const Value& live = situation.live;
  Draft draft{.applied = contrast.enforced, .planned = live};
  for (const Difference& difference : contrast.settled) {
    // What admission added to such a list when the object was made, it may not add again.
    if (difference.drops_items) put_field(draft.applied, difference.field, difference.live, live);
  }
  remove_from(draft.planned, removals);
  add_entries(draft, situation.subject, situation.edits);
  retain_claimed(draft, live, situation.owners);
  for (const Difference& difference : contrast.open) {
    if (difference.field.empty()) {
      draft.planned = difference.declared;
    } else if (difference.kind == Difference::Kind::value) {
      put_field(draft.planned, difference.field, difference.declared, contrast.enforced);
    }
  }
  for (const Removal& removal : removals) erase_field(draft.planned, removal.field);  // a list may have been put whole

  const bool apply_will_do = !obstacle_to_apply(draft.applied, situation.type) &&
                             std::all_of(removals.begin(), removals.end(), [&](const Removal& removal) {
                               return situation.owners.is_removed_by_apply(removal.field);
                             });
  if (!apply_will_do) draft.patch = merge_patch_between(live, merged(draft.planned, draft.applied, situation.type));
  return draft;
}

}  // namespace graft::kubernetes
