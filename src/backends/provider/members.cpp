#include "backends/provider/members.h"

#include <algorithm>

#include "backends/provider/collections.h"
#include "backends/provider/leftovers.h"
#include "backends/provider/recheck.h"
#include "backends/provider/sharing.h"
#include "backends/provider/update_plan.h"

namespace graft::provider {
namespace {

struct Membership {
  std::vector<EntryEdit> own;  // the edits that remove them
  std::size_t foreign = 0;
};

// Under ledger format 1 a document was graft's as a whole, and with no declaration at hand it still is.
Membership membership_of(const ResourceType& type, const Subject& subject, const Value& live) {
  Membership membership;
  const bool is_document = is_only_a_document(type);
  if ((type.entry().members.empty() && !is_document) || !subject.record) return membership;
  const SharedMemo memo = SharedMemo::of(subject);
  if (is_document && memo.was_written_whole) return membership;
  for (const Member& entry : live.members()) {
    if (path_within(entry.key, type.provider().tags) && !type.tags().empty()) continue;
    if (std::ranges::count(subject.record->entries, entry.key, &OwnedEntry::path) != 0 ||
        is_among(entry.key, memo.declared) || subject.lifecycle.is_exclusive(entry.key)) {
      membership.own.push_back({entry.key, entry.value});
    } else {
      ++membership.foreign;
    }
  }
  return membership;
}

Membership membership_of(const Change& change, const FoundObject& found) {
  const ResourceType& type = found.reader.type();
  return membership_of(type, change.subject, live_entries(type, found.object, change.subject));
}

// The sets that are one value.
Names whole_sets_of(const ResourceType& type) {
  Names names;
  for (const Field& field : type.root().parts) {
    if (type.holds_members(field) && !collection_at(type, field.name)) names.push_back(field.name);
  }
  return names;
}

}  // namespace

bool is_only_a_document(const ResourceType& type) {
  return std::ranges::any_of(collections_of(type),
                             [](const Collection& each) { return each.document && each.document->is_whole_object; });
}

std::size_t count_foreign_members(const ResourceType& type, const Subject& subject, const Value& live_entries) {
  return membership_of(type, subject, live_entries).foreign;
}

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
