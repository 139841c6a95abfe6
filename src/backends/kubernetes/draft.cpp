#include "backends/kubernetes/draft.h"

#include <algorithm>

#include "backends/kubernetes/manifest.h"
#include "core/path.h"

namespace graft::kubernetes {
namespace {

// The outermost part of `field` that `tree` lacks; empty if it lacks none, or if that cannot be told yet.
Field outermost_missing(const Value& tree, const Field& field) {
  const Value* here = &tree;
  for (auto step = field.begin(); step != field.end(); ++step) {
    const Value* next = find_step(*here, *step);
    if (next == nullptr && (here->is_unknown() || (here->is_list() && here->contains_unknown()))) return {};
    // An empty list in an apply holds on to nothing.
    const bool is_hollow = next != nullptr && step + 1 != field.end() && next->is_list() && next->size() == 0;
    if (next == nullptr || is_hollow) return {field.begin(), step + 1};
    here = next;
  }
  return {};
}

bool may_remove(const Field& field, const FieldOwners& owners, const BackendState& state) {
  if (!state.added.contains(field) || owners.is_shared(field)) return false;
  for (auto part = owners.ours().lower_bound(field); part != owners.ours().end() && lies_within(*part, field); ++part) {
    if (!state.added.contains(*part)) return false;
  }
  return true;
}

// The outermost dropped fields that are graft's alone to remove.
FieldSet fields_to_remove(const Value& declared, const Value& live, const FieldOwners& owners,
                          const BackendState& state) {
  FieldSet removed;
  for (const Field& claim : owners.ours()) {
    for (Field field = outermost_missing(declared, claim); !field.empty(); field.push_back(claim[field.size()])) {
      if (removed.contains(field)) break;
      if (may_remove(field, owners, state)) {
        if (find_field(live, field) != nullptr) removed.insert(field);
        break;
      }
      if (field.size() == claim.size()) break;
    }
  }
  return removed;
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

Contrast contrast(const Subject& subject, const Address& address, const Type& type, const Value& live,
                  const BackendState& state) {
  Contrast result{without_initial(without_entries(subject.body, address), live, type, subject.lifecycle.initial)};
  for (Difference& difference : differences(result.enforced, live, type)) {
    if (difference.path == "apiVersion") continue;  // the declared version is not served yet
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

Draft draft_update(const Subject& subject, const Contrast& contrast, const Value& live, const FieldOwners& owners,
                   const BackendState& state, const std::vector<EntryEdit>& edits) {
  Draft draft{.applied = contrast.enforced, .planned = live};
  for (const Difference& difference : contrast.settled) {
    // What admission added to such a list when the object was made, it may not add again.
    if (difference.drops_items) put_field(draft.applied, difference.field, difference.live, live);
  }
  for (const Field& field : fields_to_remove(subject.body, live, owners, state)) {
    draft.removals.push_back({path_of(field, live), *find_field(live, field), {}});
    erase_field(draft.planned, field);
  }
  add_entries(draft, subject, edits);
  retain_claimed(draft, live, owners);
  for (const Difference& difference : contrast.open) {
    if (difference.field.empty()) {
      draft.planned = difference.declared;
    } else if (difference.kind == Difference::Kind::value) {
      put_field(draft.planned, difference.field, difference.declared, contrast.enforced);
    }
  }
  return draft;
}

}  // namespace graft::kubernetes
