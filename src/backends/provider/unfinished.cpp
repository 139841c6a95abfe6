#include "backends/provider/unfinished.h"

#include <algorithm>

#include "backends/provider/declaration.h"
#include "backends/provider/update_plan.h"

namespace graft::provider {
namespace {

// Of the differences that can be read back, or of the others.
Names immutable_paths(const Subject& subject, const FoundObject& found, bool unreadable) {
  const ResourceType& type = found.reader.type();
  const Value& fields = subject.body["fields"];
  UpdateRequest request{.options = options_in(type, fields), .declared = fields};
  for (Difference& each : find_differences(type, fields, found.object.state())) {
    const bool is_left = type.is_create_only(each.field) || subject.lifecycle.is_initial(each.field);
    if (each.unreadable == unreadable && !is_left) {
      request.differences.push_back(std::move(each));
    } else if (each.unreadable) {
      request.hidden.push_back(std::move(each));
    }
  }
  return request.differences.empty() ? Names() : plan_update(found.reader, found.object, request).immutable;
}

}  // namespace

bool is_unfinished(const Subject& subject, const Observation& observed) {
  return observed.matches_intent && subject.record && subject.record->has_pending_create() &&
         subject.body["fields"].is_map() &&
         BackendState::read(subject.record->memo).ending != BackendState::Ending::complete;
}

bool wants_redo(const Subject& subject, const Observation& observed) {
  if (!is_unfinished(subject, observed) || subject.body["fields"].contains_unknown()) return false;
  const auto& found = std::any_cast<const FoundObject&>(observed.detail);
  const ResourceType& type = found.reader.type();
  // Only the catalog knows whether a create does more than set the fields.
  const auto is_declared = [&](const std::string& field) { return subject.body["fields"].contains(field); };
  const bool may_do_more = !type.catalogued() || std::ranges::any_of(type.entry().create_only, is_declared);
  if (may_do_more && BackendState::read(subject.record->memo).ending == BackendState::Ending::failed) return true;
  return !immutable_paths(subject, found, false).empty();
}

std::vector<EntryEdit> finishing_edits(const Change& change) {
  const auto& found = std::any_cast<const FoundObject&>(change.observed.detail);
  std::vector<EntryEdit> edits;
  for (const std::string& path : found.reader.type().entry().removed_by_create) {
    const Value* live = change.observed.entries.find(path);
    const bool is_edited = std::ranges::count(change.edits, path, &EntryEdit::path) != 0;
    if (live != nullptr && !is_edited && !change.subject.entries.contains(path)) edits.push_back({path, *live});
  }
  return edits;
}

void forget_sent_values(const Change& change, BackendState& memo) {
  if (memo.sent.size() == 0) return;
  const Names fixed = immutable_paths(change.subject, std::any_cast<const FoundObject&>(change.observed.detail), true);
  std::erase_if(memo.sent.edit_members(), [&](const Member& sent) {
    return std::ranges::none_of(fixed, [&](const std::string& path) { return path_within(sent.key, path); });
  });
}

}  // namespace graft::provider
