#include "backends/provider/members.h"

#include <algorithm>

#include "backends/provider/leftovers.h"
#include "backends/provider/recheck.h"
#include "backends/provider/update_plan.h"

namespace graft::provider {
namespace {

struct Membership {
  std::vector<EntryEdit> own;  // the edits that remove them
  std::size_t foreign = 0;
};

Membership membership_of(const Change& change, const FoundObject& found) {
  const ResourceType& type = found.reader.type();
  Membership membership;
  if (type.entry().members.empty() || !change.subject.record) return membership;
  const Value live = live_entries(type, found.object, change.subject);
  for (const Member& entry : live.members()) {
    if (path_within(entry.key, type.provider().tags)) continue;
    if (std::ranges::count(change.subject.record->entries, entry.key, &OwnedEntry::path) != 0) {
      membership.own.push_back({entry.key, entry.value});
    } else {
      ++membership.foreign;
    }
  }
  return membership;
}

// The sets that are one value.
Names whole_sets_of(const ResourceType& type) {
  Names names;
  for (const Field& field : type.root().parts) {
    if (type.holds_members(field) && !holds_entries(type, field.name)) names.push_back(field.name);
  }
  return names;
}

}  // namespace

void note_foreign_members(const Change& change, const FoundObject& found, Names& notes) {
  const ResourceType& type = found.reader.type();
  if (const std::size_t foreign = membership_of(change, found).foreign; foreign != 0) {
    notes.push_back(
        fmt::format("only graft's own members are removed; {} other{}", foreign, foreign == 1 ? " stays" : "s stay"));
  }
  const BackendState memo = change.subject.record ? BackendState::read(change.subject.record->memo) : BackendState();
  for (const std::string& field : whole_sets_of(type)) {
    if (!type.root().part(field)->is_sequence()) {
      notes.push_back(fmt::format("the delete drops every member of {}, declared or not", field));
      continue;
    }
    for (const Difference& each : find_differences(type, Value::map({{field, Value::list()}}), found.object.state())) {
      const std::string note = dropped_items_note(each, memo, change.salt);
      if (!note.empty()) notes.push_back(fmt::format("from {}, the delete {}", field, note));
    }
  }
}

void expect_same_members(const FoundObject& found, const Object& fresh) {
  for (const std::string& field : whole_sets_of(found.reader.type())) {
    if (fresh.meaning[field] != found.object.meaning[field]) fail_as_changed(field);
  }
}

bool remove_own_members(const Change& change, const FoundObject& found) {
  const Membership membership = membership_of(change, found);
  if (membership.foreign == 0) return false;
  if (membership.own.empty()) return true;
  const Reader& reader = found.reader;
  const UpdatePlan plan = plan_update(reader, found.object, {.edits = membership.own});
  const std::optional<Error> error =
      reader.cloud().client().apply(reader.type().name(), plan.prior, plan.planned, plan.config).error;
  if (error) throw Failure(*error);
  return true;
}

}  // namespace graft::provider
