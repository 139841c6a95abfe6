#include "backends/provider/update.h"

#include <algorithm>

#include "backends/provider/declaration.h"
#include "backends/provider/defaults.h"
#include "backends/provider/leftovers.h"
#include "backends/provider/lookup.h"
#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "backends/provider/pointers.h"
#include "backends/provider/recheck.h"
#include "backends/provider/removal.h"
#include "backends/provider/reverts.h"
#include "backends/provider/sharing.h"
#include "backends/provider/timeouts.h"
#include "backends/provider/unfinished.h"
#include "backends/provider/update_plan.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "core/text.h"

namespace graft::provider {
namespace {

constexpr int looks_after_write = 3;
constexpr Duration pause_after_write{500};

struct Intended {
  std::optional<UpdatePlan> plan;  // unset if only twins are to go
  BackendState memo;
  UpdateRequest request;
  Emptying emptying;
};

bool continues_record(const Change& change) {
  const Record* record = change.subject.record.get();
  return record != nullptr && (record->uid == change.observed.uid || change.observed.matches_intent);
}

// Before graft's first write, an object that it made pointed to nothing that could be turned back to.
bool is_update_of_adopted(const Change& change) {
  return change.operation == Operation::update &&
         (!continues_record(change) || change.subject.record->origin == Origin::adopted);
}

std::string digest_of_difference(const Difference& difference, const BackendState& memo, const std::string& salt) {
  const Value options = is_blank(memo.options) ? Value() : memo.options;  // as it is stored
  return salted_digest(salt, Value::list({difference.wanted, difference.live, options}));
}

std::string unheeded_note(const ResourceType& type, const Difference& difference) {
  const std::string& cause = type.entry().pending;
  return fmt::format("{} was written as {} and still reads {}; it is not written again{}{}", difference.path.str(),
                     to_json(masked(difference.wanted)), to_json(masked(difference.live)), cause.empty() ? "" : ": ",
                     cause);
}

// Sorts the differences into those to write and those to leave. `memo.sent` says which hidden values are in place.
UpdateRequest request_for(const Change& change, const FoundObject& found, const BackendState& memo) {
  const ResourceType& type = found.reader.type();
  const Value& fields = change.subject.body["fields"];
  UpdateRequest request{.options = memo.options, .declared = fields};
  if (change.operation == Operation::release) request.differences = turns_to_undo(change, found.object, memo);
  add_reverts(change, type, request.differences);
  if (change.operation == Operation::release || fields.is_unknown()) return request;
  const Value remembered = remembered_values(type, fields);
  const auto is_sent = [&](const std::string& path) {
    return std::all_of(remembered.members().begin(), remembered.members().end(), [&](const Member& value) {
      return !path_within(value.key, path) || memo.sent[value.key].str() == salted_digest(change.salt, value.value);
    });
  };
  for (Difference& difference : find_differences(type, fields, found.object.state())) {
    const std::string path = difference.path.str();
    const bool is_left = type.is_create_only(difference.field) || change.subject.lifecycle.is_initial(path) ||
                         change.subject.lifecycle.is_initial(difference.field);

    if (difference.unreadable && (is_left || is_sent(path))) {
      request.hidden.push_back(std::move(difference));
    } else if (!is_left) {
      request.differences.push_back(std::move(difference));
    }
  }
  return request;
}

// At first contact the declared passwords are taken to be the object's.
BackendState memo_before_write(const Change& change, const FoundObject& found, Names& notes) {
  const bool continues = continues_record(change);
  BackendState memo = continues ? BackendState::read(change.subject.record->memo) : BackendState();
  if (!memo.locates() || found.reader.type().catalogued()) memo.remember(found.reader, found.object);
  memo.twin = found.twins.empty() ? "" : found.twins.front().tags[token_tag].str();
  if (change.operation == Operation::release || change.subject.body["fields"].is_unknown()) return memo;
  const BackendState declared = memo_of_declaration(found.reader.type(), change);
  memo.key = declared.key;
  memo.own_entry = declared.own_entry;
  memo.options = declared.options;
  if (!continues) memo.sent = declared.sent;
  if (is_unfinished(change.subject, change.observed)) forget_sent_values(change, memo);
  note_dropped_fields(change, found.reader.type(), found.object, memo, notes);
  remember_declared(change, found.reader.type(), found.object, memo);
  return memo;
}

void leave_unheeded(const Change& change, const ResourceType& type, UpdateRequest& request, BackendState& memo,
                    Names& notes) {
  const Value known = std::exchange(memo.unheeded, Value::map());
  std::erase_if(request.differences, [&](const Difference& difference) {
    const std::string path = difference.path.str();
    if (difference.unreadable || known[path].str() != digest_of_difference(difference, memo, change.salt)) return false;
    memo.unheeded.set(path, known[path]);
    notes.push_back(unheeded_note(type, difference));
    return true;
  });
}

void refuse_side_effects(const UpdatePlan& plan) {
  if (plan.side_effects.empty()) return;
  fail(ErrorKind::terminal,
       fmt::format("the provider would also change {}, which the declaration does not ask for",
                   join_some(plan.side_effects, 8)),
       "declare the value that it should have");
}

std::string note_on(const Change& change, const Difference& difference, const BackendState& memo) {
  if (change.operation == Operation::release) return "turned back, since what it leads to is deleted";
  if (change.takes_over && difference.path.find_in(change.subject.body["fields"]) == nullptr)
    return "no longer declared: back to the provider's default";
  if (difference.unreadable) {
    return is_unfinished(change.subject, change.observed) ? "its create may not have set it"
                                                          : "its declared value has changed";
  }
  return dropped_items_note(difference, memo, change.salt);
}

void describe_plan(const Change& change, const ResourceType& type, const UpdatePlan& plan, const BackendState& memo,
                   Preview& preview) {
  for (const Difference& difference : plan.changes) {
    preview.changes.push_back({difference.path.str(), difference.unreadable ? Value() : difference.live,
                               difference.wanted, note_on(change, difference, memo)});
  }
  preview.immutable = plan.immutable;
  preview.planned = visible_value(type, plan.planned.state, change.subject.body["fields"]);
  if (!plan.changes.empty() && plan.immutable.empty() && !type.entry().pending.empty()) {
    preview.notes.push_back(type.entry().pending);
  }
}

// A listener rule is found by its priority, which any team may have taken.
void refuse_anothers_object(const Change& change, const FoundObject& found, const UpdateRequest& request) {
  const Subject& subject = change.subject;
  const ResourceType& type = found.reader.type();
  if (type.entry().told_by.empty() || continues_record(change) || subject.body["find"].size() != 0) return;
  const Names markers = markers_of(subject.stack, subject.slot, type.provider().plain_tags);
  if (subject.lifecycle.conflict == OnConflict::take || is_among(found.object.tags[marker_tag].str(), markers)) return;
  for (const Difference& difference : request.differences) {
    const auto& field = std::get<std::string>(difference.path.steps().front());
    if (!is_among(field, type.entry().told_by)) continue;
    fail(ErrorKind::terminal,
         fmt::format("conflict: {}, found {}, has another {}, so it is taken to be someone else's", found.object.id,
                     found.found_by, field),
         "declare a place that is free; or, to rewrite this one, name it with find.id or set conflict: take");
  }
}

// Giving an entry back is not worth a new object. Returns whether it has taken any out of the request.
bool leave_fixed_entries(const Change& change, const UpdatePlan& plan, UpdateRequest& request, Names& notes) {
  if (change.operation != Operation::release && change.subject.lifecycle.replace != Replace::never) return false;
  const std::size_t count = request.edits.size();
  for (const std::string& path : plan.immutable) {
    const std::vector<EntryEdit> edits = edits_within(request.edits, path);
    if (edits.empty() || !std::ranges::all_of(edits, &EntryEdit::releases)) continue;
    std::erase_if(request.edits, [&](const EntryEdit& edit) { return path_within(edit.path, path); });
    notes.push_back(fmt::format("{} cannot be changed in place, so it stays as it is", path));
  }
  return request.edits.size() != count;
}

// The write starts from the object as it is now. What it was meant to change must still be as it was seen.
UpdatePlan plan_on_current(const Change& change, FoundObject& found, const UpdateRequest& request, UpdatePlan plan) {
  const ResourceType& type = found.reader.type();
  Object fresh = read_again(found);
  if (fresh.meaning == found.object.meaning) return plan;
  for (const Difference& difference : request.differences) {
    const auto& field = std::get<std::string>(difference.path.steps().front());
    if (fresh.meaning[field] != found.object.meaning[field]) fail_as_changed(field);
  }
  const Value before = live_entries(type, found.object, change.subject);
  const Value now = live_entries(type, fresh, change.subject);
  for (const EntryEdit& edit : request.edits) {
    if (before[edit.path] != now[edit.path]) fail_as_changed(edit.path);
  }
  found.object = std::move(fresh);
  UpdateRequest rest = request;
  Names unsaid;
  if (!split_off_emptying(change, found, rest, unsaid).fields.empty()) fail_as_changed("a shared document");
  plan = plan_update(found.reader, found.object, request);
  if (!plan.immutable.empty() || !plan.side_effects.empty()) fail_as_changed("the object");
  return plan;
}

// What the provider would still change, if it were asked again.
std::vector<Difference> remaining_differences(const Change& change, const FoundObject& found,
                                              const BackendState& memo) {
  const UpdateRequest request = request_for(change, found, memo);
  return request.differences.empty() ? request.differences : plan_update(found.reader, found.object, request).changes;
}

// Reads the object again, and notes what the write has not brought about.
Written settle_edits(const Change& change, FoundObject written, BackendState memo,
                     const std::vector<EntryEdit>& edits) {
  const ResourceType type = written.reader.type();
  Names warnings;
  std::vector<Difference> left;
  std::vector<EntryEdit> unlanded;
  // The write has succeeded, so a failure here only leaves the check to the next run.
  Diagnostics ignored;
  ignored.attempt({}, [&] {
    for (int look = 0; look < looks_after_write && (look == 0 || !left.empty() || !unlanded.empty()); ++look) {
      written.reader.cloud().time().sleep_for(pause_after_write * look);
      left.clear();
      unlanded.clear();
      std::optional<Object> fresh = memo.recall(written.reader);
      if (!fresh) return;
      written.object = std::move(*fresh);
      read_primed_fields(written, change.subject);
      if (change.operation != Operation::release) left = remaining_differences(change, written, memo);
      unlanded = unlanded_edits(change.subject, written, edits);
    }
  });
  SharedMemo shared = SharedMemo::read(memo.shared);
  const Names undone = sort_unlanded(change, written, unlanded, shared, warnings);
  memo.shared = shared.stored();
  if (!undone.empty()) {
    if (change.journal) change.journal(memo.stored());
    fail(ErrorKind::transient, fmt::format("another writer undid the write of {}",
                                           shown_path(undone.front(), change.subject.body["fields"])));
  }
  if (change.operation == Operation::release)
    return {observation_of(change.subject, std::move(written)), memo.stored()};
  remember_declared(change, type, written.object, memo);
  memo.unheeded = Value::map();
  for (const Difference& difference : left) {
    memo.unheeded.set(difference.path.str(), digest_of_difference(difference, memo, change.salt));
    warnings.push_back(unheeded_note(type, difference));
  }
  return {observation_of(change.subject, std::move(written)), memo.stored(), std::move(warnings)};
}

}  // namespace

BackendState memo_of_declaration(const ResourceType& type, const Change& change) {
  const Value& fields = change.subject.body["fields"];
  BackendState memo{
      .key = identifying_fields(type, fields), .own_entry = type.entry().own, .options = options_in(type, fields)};
  SharedMemo shared;
  remember_sharing(change, type, shared);
  memo.shared = shared.stored();
  const Value remembered = remembered_values(type, fields);
  for (const Member& value : remembered.members()) memo.sent.set(value.key, salted_digest(change.salt, value.value));
  return memo;
}

Preview preview_update(const Change& change) {
  const auto& found = std::any_cast<const FoundObject&>(change.observed.detail);
  const ResourceType& type = found.reader.type();
  const Subject& subject = change.subject;
  Preview preview;
  Intended intended{.memo = memo_before_write(change, found, preview.notes)};
  UpdateRequest request = request_for(change, found, intended.memo);
  request.edits = change.edits;
  refuse_anothers_object(change, found, request);
  SharedMemo shared = SharedMemo::read(intended.memo.shared);
  remember_originals(change, found, shared);
  remember_sharing(change, type, shared);
  intended.memo.shared = shared.stored();
  request.originals = shared.originals;
  if (is_unfinished(subject, change.observed)) {
    for (const EntryEdit& edit : finishing_edits(change)) {
      request.edits.push_back(edit);
      preview.changes.push_back({edit.path, edit.before.value_or(Value()), {}, "its create would have removed it"});
    }
  }
  // With no record, a password that is not known yet will be taken as the object's, like any other.
  if (!continues_record(change))
    std::erase_if(request.differences, [](const Difference& each) { return each.unreadable; });
  if (change.takes_over && continues_record(change))
    reset_dropped_fields(change, found, request, intended.memo, preview.notes);
  leave_unheeded(change, type, request, intended.memo, preview.notes);

  const bool sends_declared = std::ranges::any_of(request.edits, std::not_fn(&EntryEdit::releases)) &&
                              rewrites_shared_value(type, request.edits);
  if ((!request.differences.empty() || sends_declared) && change.operation != Operation::release) {
    const Value config = with_entries(type, subject.body["fields"], {subject.entries, subject.unknown_entries});
    validate_config(found.reader, subject, config, Validation::declared_values);
  }
  intended.emptying = split_off_emptying(change, found, request, preview.notes);
  if (!request.differences.empty() || !request.edits.empty()) {
    UpdatePlan plan = plan_update(found.reader, found.object, request);
    if (leave_fixed_entries(change, plan, request, preview.notes))
      plan = plan_update(found.reader, found.object, request);
    if (!plan.changes.empty() || !request.edits.empty()) {
      refuse_side_effects(plan);
      describe_plan(change, type, plan, intended.memo, preview);
      if (is_update_of_adopted(change)) remember_turns(plan, intended.memo);
      intended.plan = std::move(plan);
    }
  }
  if (!change.reverts.empty())
    preview.immutable = unrevertible(change, type, intended.plan ? &*intended.plan : nullptr);
  if (subject.body["fields"].is_unknown()) preview.changes.push_back({"", {}, Value::unknown()});
  for (const std::string& path : subject.unknown_entries) preview.changes.push_back({path, {}, Value::unknown()});
  describe_twins(found, preview);
  note_foreign_entries(change, type, preview.notes);
  note_sharing(change, type, preview.notes);
  preview.memo = intended.memo.stored();
  intended.request = std::move(request);
  preview.detail = std::move(intended);
  return preview;
}

Written write_update(const Change& change, const Preview& preview) {
  auto found = std::any_cast<FoundObject>(change.observed.detail);
  auto [plan, memo, request, emptying] = std::any_cast<Intended>(preview.detail);
  const Reader& reader = found.reader;
  remove_twins(found, memo, change.token);
  if (delete_emptied(change, found, emptying, memo.options)) return {.observed = {.presence = Presence::absent}};
  if (plan) {
    plan = plan_on_current(change, found, request, std::move(*plan));
    plugin::Applied applied = reader.cloud().client().apply(reader.type().name(), plan->prior, plan->planned,
                                                            plan->config, patience_for(memo.options, "update"));
    if (applied.error) throw Failure(*applied.error);
    if (applied.instance.state.is_null()) fail(ErrorKind::transient, "it went away while it was being written");
    // A write does not make it another object, whatever its id now is.
    const std::string uid = found.object.uid;
    found.object = reader.object_of(std::move(applied.instance), found.object.id);
    if (!reader.type().catalogued()) found.object.uid = uid;
    memo.remember(reader, found.object);
  }
  const bool sets_fields = plan && !plan->changes.empty() && change.operation != Operation::release;
  if (!sets_fields && !rewrites_shared_value(reader.type(), change.edits)) {
    return {observation_of(change.subject, std::move(found)), memo.stored()};
  }
  if (sets_fields) memo.sent = memo_of_declaration(reader.type(), change).sent;
  return settle_edits(change, std::move(found), std::move(memo), request.edits);
}

Written settle(const Change& change, FoundObject written, BackendState memo) {
  return settle_edits(change, std::move(written), std::move(memo), change.edits);
}

}  // namespace graft::provider
