#include "backends/provider/sharing.h"

#include <algorithm>

#include "backends/provider/backend_state.h"
#include "backends/provider/codecs/codec.h"
#include "backends/provider/collections.h"
#include "backends/provider/meaning.h"
#include "backends/provider/members.h"
#include "backends/provider/recheck.h"
#include "backends/provider/removal.h"
#include "backends/provider/states.h"
#include "core/secrets.h"
#include "core/text.h"

namespace graft::provider {
namespace {

constexpr std::size_t most_named_entries = 8;

// Those that are written as one value, with every writer's part in it.
std::vector<Collection> shared_values_of(const ResourceType& type) {
  std::vector<Collection> all = collections_of(type);
  std::erase_if(all, [](const Collection& each) { return !each.document && each.codec != "map"; });
  return all;
}

const Collection* collection_around(const std::vector<Collection>& all, const std::string& path) {
  const auto found = std::ranges::find_if(all, [&](const Collection& each) { return path_within(path, each.name); });
  return found == all.end() ? nullptr : &*found;
}

bool declares_entries_of(const Subject& subject, const Collection& collection) {
  return documents::entries_within(subject.entries, collection.name).size() != 0 ||
         is_among(collection.name, subject.unknown_entries) ||
         !value_at(collection.name, subject.body["fields"]).is_null();
}

// An item with no name may be there under another meaning, so for a missing one the whole document counts.
std::string digest_of_unmet(const std::string& path, const Subject& subject, const Value& live,
                            const std::string& salt) {
  const std::string field = path.substr(0, path.find_first_of(".["));
  const Value seen = live.contains(path) ? live[path] : documents::entries_within(live, field);
  return salted_digest(salt, Value::list({subject.entries[path], seen}));
}

std::string unmet_note(const std::string& path, const Subject& subject) {
  return fmt::format("{} was written and does not read back as declared; it is not written again",
                     shown_path(path, subject.body["fields"]));
}

}  // namespace

SharedMemo SharedMemo::read(const Value& stored) {
  return {stored["originals"], stored["unmet"], read_names(stored["missed"]), read_names(stored["declared"]),
          stored["writtenWhole"].is_true()};
}

SharedMemo SharedMemo::of(const Subject& subject) {
  return subject.record ? read(subject.record->memo["shared"]) : SharedMemo();
}

Value SharedMemo::stored() const {
  Value all = Value::map({{"originals", originals},
                          {"unmet", unmet},
                          {"missed", Value::strings(missed)},
                          {"declared", Value::strings(declared)},
                          {"writtenWhole", was_written_whole}});
  std::erase_if(all.edit_members(), [](const Member& member) { return is_blank(member.value); });
  return all;
}

void describe_sharing(const ResourceType& type, const Subject& subject, Observation& observed) {
  observed.reserved = reserved_tags(type.name(), observed.entries);
  // A bucket that says nothing of its policy must not undo the resource that does.
  for (const Collection& each : collections_of(type)) {
    if (each.document && !declares_entries_of(subject, each)) observed.reserved.push_back(each.name);
  }
  if (!subject.record) return;
  const SharedMemo memo = SharedMemo::of(subject);
  const Value live = observed.entries;
  for (const auto& [path, digest] : memo.unmet.members()) {
    if (subject.entries.contains(path) && digest.str() == digest_of_unmet(path, subject, live, subject.record->salt))
      observed.entries.set(path, subject.entries[path]);
  }
  if (memo.was_written_whole) {
    observed.unrecorded = entries_written_whole(type, subject, live, subject.record->memo["state"]);
  }
  observed.serves_others = subject.body.is_null() && subject.record->origin == Origin::created &&
                           is_only_a_document(type) && count_foreign_members(type, subject, live) != 0;
}

std::vector<OwnedEntry> entries_written_whole(const ResourceType& type, const Subject& subject, const Value& live,
                                              const Value& earlier) {
  std::vector<OwnedEntry> entries;
  if (!subject.record || !subject.record->lifecycle.update) return entries;
  const bool is_created = subject.record->origin == Origin::created;
  Value written;
  Diagnostics().attempt({}, [&] { written = live_entries(type, {.instance = {earlier}}, subject); });
  const std::vector<Collection> all = shared_values_of(type);
  for (const auto& [path, value] : live.members()) {
    const Collection* holder = collection_around(all, path);
    if (holder == nullptr || subject.record->lifecycle.is_initial(path) || (!holder->document && !is_created)) continue;
    const bool is_in_use =
        holder->document && (holder->document->is_whole_object || declares_entries_of(subject, *holder));
    if (!subject.entries.contains(path) && !(is_in_use && written[path] == value)) continue;
    entries.push_back(
        {path, salted_digest(subject.record->salt, value), "", is_created ? std::nullopt : std::optional(Value())});
  }
  return entries;
}

void remember_sharing(const Change& change, const ResourceType& type, SharedMemo& memo) {
  const Subject& subject = change.subject;
  if (change.operation == Operation::release || !subject.unknown_entries.empty()) return;
  memo.was_written_whole = false;
  memo.declared.clear();
  if (is_only_a_document(type)) {
    for (const Member& entry : subject.entries.members()) memo.declared.push_back(entry.key);
  }
  const auto is_edited = [&](const std::string& path) {
    return std::ranges::count(change.edits, path, &EntryEdit::path) != 0;
  };
  std::erase_if(memo.missed, std::not_fn(is_edited));
  std::erase_if(memo.unmet.edit_members(),
                [&](const Member& entry) { return !subject.entries.contains(entry.key) || is_edited(entry.key); });
}

void remember_originals(const Change& change, const FoundObject& found, SharedMemo& memo) {
  const ResourceType& type = found.reader.type();
  const auto is_owned = [&](const std::string& path) {
    return change.subject.record && std::ranges::count(change.subject.record->entries, path, &OwnedEntry::path) != 0;
  };
  std::erase_if(memo.originals.edit_members(), [&](const Member& original) { return !is_owned(original.key); });
  if (change.edits.empty()) return;
  for (const Collection& each : collections_of(type)) {
    for (const EntryEdit& edit : each.document ? edits_within(change.edits, each.name) : std::vector<EntryEdit>()) {
      if (edit.releases || is_owned(edit.path)) continue;
      const Value live = mirror_of(*field_of(type, each), value_at(each.name, found.object.state()));
      const Value original = document_of(type, each).original_of(live, edit);
      if (!original.is_null()) memo.originals.set(edit.path, original);
    }
  }
}

void note_sharing(const Change& change, const ResourceType& type, Names& notes) {
  const Subject& subject = change.subject;
  const SharedMemo memo = SharedMemo::of(subject);
  for (const Member& entry : memo.unmet.members()) {
    const bool is_edited = std::ranges::count(change.edits, entry.key, &EntryEdit::path) != 0;
    if (subject.entries.contains(entry.key) && !is_edited) notes.push_back(unmet_note(entry.key, subject));
  }
  if (!memo.was_written_whole || !subject.lifecycle.update) return;
  for (const Collection& each : collections_of(type)) {
    if (!each.document || !declares_entries_of(subject, each) || is_among(each.name, subject.unknown_entries)) continue;
    Names doubtful;
    for (const Member& entry : change.observed.entries.members()) {
      if (path_within(entry.key, each.name) && !subject.entries.contains(entry.key) &&
          std::ranges::count(change.edits, entry.key, &EntryEdit::path) == 0) {
        doubtful.push_back(shown_path(entry.key, subject.body["fields"]));
      }
    }
    if (doubtful.empty()) continue;
    notes.push_back(fmt::format("the older ledger does not say who wrote {}, which is kept; exclusive: [{}] removes it",
                                join_some(doubtful, most_named_entries), each.name));
  }
}

Emptying split_off_emptying(const Change& change, const FoundObject& found, UpdateRequest& request, Names& notes) {
  const ResourceType& type = found.reader.type();
  Emptying emptying;
  if (std::ranges::all_of(request.edits, [](const EntryEdit& edit) { return edit.after.has_value(); })) return emptying;
  const EditedFields edited = edit_entries(type, found.object, request.edits, request.declared);
  for (const Collection& each : collections_of(type)) {
    const Value* after = edited.after.find(each.name);
    if (!each.document || after == nullptr || !document_of(type, each).is_empty(*after)) continue;
    const documents::Rule& rule = *each.document;
    const Field& field = *field_of(type, each);
    if (!rule.is_whole_object && field.is_sequence()) continue;
    if (!rule.is_whole_object && rule.own_type.empty() && !field.required && !field.computed) {
      // A policy is cleared, and any other text stays with nothing in it.
      if (rule.meaning != documents::Rule::Meaning::aws_statement) continue;
      request.differences.push_back({Path::parse(each.name), each.name, edited.before[each.name], ""});
    } else if (rule.is_whole_object ? change.operation == Operation::release && !change.stays
                                    : !rule.own_type.empty()) {
      emptying.types.push_back(rule.is_whole_object ? type.name() : rule.own_type);
      notes.push_back(fmt::format("{} has no entry left, and is removed", each.name));
    } else if (change.operation == Operation::release || value_at(each.name, request.declared).is_null()) {
      notes.push_back(fmt::format("{} cannot be empty, so it stays as it is", each.name));
    } else {
      fail(ErrorKind::terminal, fmt::format("{} would have no entry left, and cannot be empty", each.name),
           "declare one, or take the resource out of the stack");
    }
    emptying.fields.push_back(each.name);
    std::erase_if(request.edits, [&](const EntryEdit& edit) { return path_within(edit.path, each.name); });
  }
  return emptying;
}

bool delete_emptied(const Change& change, const FoundObject& found, const Emptying& emptying, const Value& options) {
  if (emptying.types.empty()) return false;
  const Reader& reader = found.reader;
  const Object fresh = read_again(found);
  const Value before = live_entries(reader.type(), found.object, change.subject);
  const Value now = live_entries(reader.type(), fresh, change.subject);
  for (const std::string& field : emptying.fields) {
    if (documents::entries_within(before, field) != documents::entries_within(now, field)) fail_as_changed(field);
  }
  if (is_among(reader.type().name(), emptying.types)) {
    delete_object(reader, fresh, options, change.token);
    return true;
  }
  for (const std::string& name : emptying.types) {
    const Reader other(reader.cloud(), reader.cloud().type(name), reader.region());
    if (const std::optional<Object> document = other.by_id(fresh.id)) delete_object(other, *document, {}, change.token);
  }
  return false;
}

bool rewrites_shared_value(const ResourceType& type, const std::vector<EntryEdit>& edits) {
  const std::vector<Collection> all = shared_values_of(type);
  return std::ranges::any_of(edits,
                             [&](const EntryEdit& edit) { return collection_around(all, edit.path) != nullptr; });
}

std::vector<EntryEdit> unlanded_edits(const Subject& subject, const FoundObject& found,
                                      const std::vector<EntryEdit>& edits) {
  const std::vector<Collection> all = shared_values_of(found.reader.type());
  Subject expecting{.record = subject.record, .entries = subject.entries};
  std::vector<EntryEdit> unlanded;
  for (const EntryEdit& edit : edits) {
    const Collection* holder = collection_around(all, edit.path);
    if (holder == nullptr || (holder->document && !holder->document->follows.empty())) continue;
    unlanded.push_back(edit);
    if (edit.after) expecting.entries.set(edit.path, *edit.after);
  }
  if (unlanded.empty()) return unlanded;
  const Value live = live_entries(found.reader.type(), found.object, expecting);
  std::erase_if(unlanded, [&](const EntryEdit& edit) { return live[edit.path] == edit.after.value_or(Value()); });
  return unlanded;
}

Names sort_unlanded(const Change& change, const FoundObject& found, const std::vector<EntryEdit>& unlanded,
                    SharedMemo& memo, Names& warnings) {
  const Names missed_before = std::exchange(memo.missed, {});
  if (unlanded.empty()) return {};
  const ResourceType& type = found.reader.type();
  const std::vector<Collection> all = shared_values_of(type);
  const Value live = live_entries(type, found.object, change.subject);
  for (const EntryEdit& edit : unlanded) {
    const bool is_as_before = change.operation != Operation::create && live[edit.path] == edit.before.value_or(Value());
    // A service that rewords a nameless item makes it look lost, and would take a copy with each try.
    const bool is_nameless = edit.after && edit.path.find("[\"#") != std::string::npos;
    const bool may_retry = !is_nameless || (change.journal && !is_among(edit.path, missed_before));
    if (is_as_before && may_retry && collection_around(all, edit.path)->document) {
      memo.missed.push_back(edit.path);
    } else if (change.subject.entries.contains(edit.path)) {
      memo.unmet.set(edit.path, digest_of_unmet(edit.path, change.subject, live, change.salt));
      warnings.push_back(unmet_note(edit.path, change.subject));
    }
  }
  return memo.missed;
}

}  // namespace graft::provider
