#include "policy/decide.h"

#include <algorithm>

#include "core/text.h"

namespace graft::policy {
namespace {

constexpr std::size_t most_names = 5;

Decision refused(Action action, std::string message, std::string hint) {
  return {.action = action, .error = Error{ErrorKind::terminal, std::move(message), std::move(hint)}};
}

std::optional<Decision> conflict_refusal(const Preview& preview, const Lifecycle& lifecycle, Action action) {
  for (const Conflict& conflict : preview.conflicts) {
    if (!conflict.stack.empty()) {
      return refused(action, fmt::format("stack {} holds {} with another value", conflict.stack, conflict.path),
                     "declare the field in one of the two stacks only");
    }
    if (lifecycle.conflict == OnConflict::fail) {
      return refused(action, fmt::format("{} holds {} with another value", conflict.manager, conflict.path),
                     "conflict: take would take it over");
    }
    if (conflict.drops_items && !lifecycle.conflict) {
      return refused(action,
                     fmt::format("{} is one value to Kubernetes, and writing it would drop items that {} put there",
                                 conflict.path, conflict.manager),
                     "declare those items too, or set conflict: take");
    }
  }
  return std::nullopt;
}

Decision decide_immutable(const Standing& standing, const Differences& differences, Action action) {
  const std::string paths = join_some(differences.preview.immutable, most_names);
  const std::optional<std::string> why = refusal(Act::replace, standing);
  if (!why) return {Action::replace, paths + " cannot be changed in place", Operation::remove};
  if (differences.unknowns) {
    return {.action = action,
            .reason = paths + " cannot be changed in place, and the new value is known only after apply",
            .operation = Operation::update,
            .deferred = true};
  }
  return refused(action, fmt::format("{} cannot be changed in place, and {}", paths, *why),
                 standing.lifecycle.replace == Replace::never
                     ? "declare the live value, or set replace: whenNeeded to delete the object and create it anew"
                     : "");
}

// The decision for an object that is not written.
Decision decide_unchanged(const Subject& subject, const Observation& observed) {
  if (subject.lifecycle.only_watches()) return {Action::observe, "it is only watched"};
  const Record* record = subject.record.get();
  if (!is_recorded_object(record, observed)) {
    if (record != nullptr && !record->uid.empty()) return {Action::adopt, "someone else has re-created it"};
    return {Action::adopt, observed.found_by.empty() ? "it exists already" : "found " + observed.found_by};
  }
  return {Action::none, record->has_pending_create() ? "an interrupted run created it" : "it matches"};
}

}  // namespace

Decision decide_absent(const Standing& standing, const Absent& absent) {
  std::string state = standing.existed ? "it has gone" : "it does not exist";
  if (absent.is_guessed() && !standing.existed) {
    state = fmt::format("it was not looked for except {}, which may not find this type", absent.text());
  } else if (!absent.is_shown()) {
    state = fmt::format("{}not looked for{}{}", standing.existed ? "it has gone, and another was " : "it was ",
                        absent.text().empty() ? "" : ": ", absent.text());
  }
  const std::optional<std::string> why = refusal(Act::create, standing);
  if (!why) {
    if (!absent.is_shown()) state += "; a create may duplicate or overwrite what exists";
    return {Action::create, state, Operation::create};
  }
  if (standing.lifecycle.create == Create::once) return {Action::none, "it has gone, and " + *why};
  return {.action = Action::wait, .reason = state + ", and " + *why, .deferred = true};
}

Decision decide_present(const Subject& subject, const Observation& observed, const Differences& differences) {
  const Standing standing = standing_of(subject, observed);
  Decision decision = decide_unchanged(subject, observed);
  if (const auto why = refusal(Act::adopt, standing)) {
    return refused(Action::adopt, fmt::format("{} exists, this stack did not create it, and {}", subject.label, *why),
                   "give it another name; or allow adoption, which writes the declared fields to it");
  }
  const bool failed_new = !observed.failure.empty() && is_unfinished(subject.record.get(), observed);
  if ((observed.wants_redo || failed_new) && !refusal(Act::redo, standing)) {
    return {.action = Action::replace, .reason = "its create did not finish", .operation = Operation::remove};
  }
  if (differences.renewal_due && narrowed(standing).replace == Replace::always && !refusal(Act::replace, standing)) {
    return {Action::replace, "its lifecycle has replace: always", Operation::remove};
  }

  const Preview& preview = differences.preview;
  const bool differs = differences.entries || !preview.changes.empty() || !preview.immutable.empty();
  if (!differs && !preview.bookkeeping) return decision;
  if (const auto why = refusal(Act::update, standing)) {
    if (differs) decision.reason = "it differs, and " + *why;
    return decision;
  }
  if (decision.action == Action::none) {
    decision.action = Action::update;
    decision.reason = differs ? "it differs from the declaration" : "graft gives up a field that is no longer declared";
  }
  if (auto conflict = conflict_refusal(preview, narrowed(standing), decision.action)) return std::move(*conflict);
  if (!preview.immutable.empty()) return decide_immutable(standing, differences, decision.action);
  decision.operation = Operation::update;
  return decision;
}

std::string stack_on_object(const Record* record, const Observation& observed) {
  std::vector<std::string> stacks = observed.other_stacks;
  const auto is_maker = [&](const std::string& name) { return name.starts_with(observed.maker + ":"); };
  const bool has_inherited = is_recorded_object(record, observed) &&
                             (record->origin != Origin::adopted || std::ranges::any_of(record->predecessors, is_maker));
  if (!observed.maker.empty() && !has_inherited) stacks.push_back(observed.maker);
  return stacks.empty() ? "" : "stack " + join_some(stacks, most_names);
}

Decision decide_teardown(const Subject& subject, const Observation& observed, const std::string& kept_by) {
  const Record& record = *subject.record;
  if (observed.presence != Presence::present) return {Action::none, "it has already gone"};
  if (!is_recorded_object(&record, observed)) return {Action::none, "someone else made the object that is there now"};

  const Standing standing = standing_of(subject, observed);
  std::string reason = teardown_for(standing).reason;
  if (observed.serves_others && !refusal(Act::remove, standing)) {
    reason = "others have entries in it";
  } else if (!refusal(Act::remove, standing)) {
    const std::string keeper = kept_by.empty() ? stack_on_object(&record, observed) : kept_by;
    if (keeper.empty()) return {Action::remove, reason, Operation::remove};
    reason = keeper + " still names it";
  }
  if (const auto why = refusal(Act::release, standing)) return {Action::abandon, *why};
  return {Action::release, reason, Operation::release};
}

Teardown teardown_in(const Decision& decision) {
  if (decision.action == Action::remove) return Teardown::remove;
  return decision.action == Action::release ? Teardown::release : Teardown::abandon;
}

Decision decide_teardown_of_parts(const Lifecycle& lifecycle, const std::vector<FieldChange>& parts) {
  if (lifecycle.on_delete == Teardown::release) return {Action::release, "its lifecycle says so", Operation::release};
  const bool deletes = parts.empty() || std::ranges::any_of(parts, &FieldChange::destructive);
  return {deletes ? Action::remove : Action::release, "each part goes by its own origin", Operation::remove};
}

}  // namespace graft::policy
