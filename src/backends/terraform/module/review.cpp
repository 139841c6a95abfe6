#include "backends/terraform/module/review.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/terraform/module/tags.h"
#include "core/path.h"
#include "core/text.h"

namespace graft::terraform {
namespace {

using policy::Act;

class Reviewer {
 public:
  Reviewer(Module& module, const Planner& planner, const Parts& recorded)
      : module_(module), planner_(planner), recorded_(recorded) {}

  void review(const PlannedChange& change) {
    const Part& part = module_.memo.parts.at(change.address);
    const policy::Standing standing = standing_of(part, change.before, module_.subject.lifecycle);
    result.exists = result.exists || !change.before.is_null();
    if (!change.before.is_null() && !change.after.is_null()) review_adoption(change, part, standing);
    switch (change.verb) {
      case PlannedChange::Verb::none: break;
      case PlannedChange::Verb::create: return review_creation(change, standing);
      case PlannedChange::Verb::update: return review_update(change, part, standing);
      case PlannedChange::Verb::replace: return review_replacement(change, part, standing);
      case PlannedChange::Verb::remove: return review_removal(change, part, standing);
      case PlannedChange::Verb::forget:
        result.changes.push_back(describe_teardown(change.address, part, {Teardown::abandon, "a `removed` block"}));
    }
  }

  Review result;

 private:
  void refuse(std::string message, std::string hint = {}) {
    result.refusals.push_back({ErrorKind::terminal, std::move(message), std::move(hint)});
  }

  void add_update(const PlannedChange& change, const std::vector<Difference>& differences) {
    for (FieldChange& each : describe_update(change.address, differences)) result.changes.push_back(std::move(each));
  }

  void review_adoption(const PlannedChange& change, const Part& part, const policy::Standing& standing) {
    if (const auto why = policy::refusal(Act::adopt, standing)) {
      return refuse(fmt::format("{} exists as {}, this stack did not create it, and {}", change.address, part.id, *why),
                    "give it another name, or allow adoption");
    }
    const auto known = recorded_.find(change.moved_from.empty() ? change.address : change.moved_from);
    if (part.origin == Origin::created || (known != recorded_.end() && known->second.uid == part.uid)) return;
    const std::optional<Match> match = planner_.adoption().outcome_of(change.address).match;
    result.notes.push_back(
        fmt::format("adopt {}: found {}{}", change.address, part.id, match ? " " + match->found_by : ""));
  }

  void review_creation(const PlannedChange& change, const policy::Standing& standing) {
    if (const auto why = policy::refusal(Act::create, standing)) {
      return refuse(fmt::format("{} does not exist, and {}", change.address, *why));
    }
    // What hangs on an adopted object may well exist, and creating it could overwrite it.
    const bool unseen = !planner_.adoption().outcome_of(change.address).can_be_looked_for;
    if (unseen && standing.lifecycle.adopt && module_.refers_to(change.after, Origin::adopted)) {
      return refuse(
          fmt::format("{} belongs to an adopted object, and graft cannot tell whether it exists", change.address),
          "under the module's `imports`, give this address its import id, or \"\" to have it created");
    }
    Value declared = without_markers(change.after);
    const hcl::Block* block = module_.block_of(change.address);
    std::erase_if(declared.edit_members(), [&](const Member& attribute) {
      return provider::is_blank(attribute.value) || block == nullptr || !declares(*block, attribute.key);
    });
    result.creates = true;
    result.changes.push_back({change.address, {}, std::move(declared), unseen ? "it cannot be looked for" : ""});
  }

  std::vector<Difference> material_differences(const PlannedChange& change, const Part& part) {
    std::vector<Difference> differences = module_.differences(change);
    const std::optional<provider::ResourceType> type = module_.estate.type_of(part);
    std::erase_if(differences, [&](const Difference& difference) {
      // An import makes the options up.
      return !difference.is_material() || (!part.import_id.empty() && type && type->is_option(difference.attribute));
    });
    return differences;
  }

  void review_update(const PlannedChange& change, const Part& part, const policy::Standing& standing) {
    const std::vector<Difference> differences = material_differences(change, part);
    if (differences.empty()) return;
    if (const auto why = policy::refusal(Act::update, standing)) {
      return refuse(fmt::format("{} would be changed, and {}", change.address, *why));
    }
    add_update(change, differences);
  }

  void review_replacement(const PlannedChange& change, const Part& part, policy::Standing standing) {
    // Neither graft's own failed create nor a value that lives in the state alone is anybody's object.
    if (part.origin == Origin::created && (change.tainted || exists_only_in_state(part.type))) {
      standing.lifecycle.replace = Replace::when_needed;
      standing.lifecycle.create = Create::always;
    }
    const std::string cause = change.immutable.empty() ? "tofu would replace it"
                                                       : join(change.immutable, ", ") + " cannot be changed in place";
    if (const auto why = policy::refusal(Act::replace, standing)) {
      return refuse(fmt::format("{} ({}, {}): {}, and {}", change.address, name_of(part.origin), part.id, cause, *why),
                    "declare the live value, or set replace: whenNeeded to delete the object and create it anew");
    }
    std::vector<Difference> differences = material_differences(change, part);
    std::erase_if(differences, [&](const Difference& difference) {
      return difference.after.is_unknown() && !provider::is_among(difference.attribute, change.immutable);
    });
    result.changes.push_back({change.address, part.id, Value::unknown(), "replace: " + cause, true});
    add_update(change, differences);
  }

  void review_removal(const PlannedChange& change, const Part& part, const policy::Standing& standing) {
    const policy::TeardownChoice choice = teardown_of(part, change.before, module_.subject);
    if (change.deposed) {
      if (part.origin == Origin::adopted && choice.teardown != Teardown::remove) {
        return refuse(
            fmt::format("{} has a deposed object, {}, that graft did not create", change.address, id_of(change.before)),
            "finish that replacement with tofu");
      }
      return result.changes.push_back({change.address, id_of(change.before), {}, "delete: it was replaced", true});
    }
    if (choice.teardown == Teardown::release && part.origin == Origin::adopted && !standing.lifecycle.on_delete) {
      return refuse(fmt::format("{} is adopted, and the module would delete it", change.address),
                    "delete: release lets go of it, and delete: always deletes it");
    }
    result.changes.push_back(describe_teardown(change.address, part, choice));
    if (choice.teardown == Teardown::release) result.released.push_back(change.address);
    if (choice.teardown == Teardown::abandon) result.abandoned.push_back(change.address);
    if (choice.teardown == Teardown::remove && !part.import_id.empty()) result.strays.push_back(change.address);
  }

  Module& module_;
  const Planner& planner_;
  const Parts& recorded_;
};

}  // namespace

Review review_plan(Module& module, const Planner& planner, const Plan& plan, const Parts& recorded) {
  Reviewer reviewer(module, planner, recorded);
  for (const PlannedChange& change : plan.changes) reviewer.review(change);
  Review review = std::move(reviewer.result);
  const Restraint& restraint = planner.restraint();
  if (!restraint.refusals.empty()) review.refusals = restraint.refusals;
  review.notes.insert(review.notes.end(), restraint.notes.begin(), restraint.notes.end());
  for (const std::string& address : planner.excluded()) {
    review.notes.push_back(address + " has gone, and its lifecycle has create: once");
  }
  return review;
}

FieldChange describe_teardown(const std::string& address, const Part& part, const policy::TeardownChoice& choice) {
  std::string_view verb = choice.teardown == Teardown::remove ? "delete" : "abandon";
  if (choice.teardown == Teardown::release) verb = "release";
  if (choice.teardown == Teardown::remove)
    return {address, part.id, {}, fmt::format("{}: {}", verb, choice.reason), true};
  return {address, {}, {}, fmt::format("{} {}: {}", verb, part.id, choice.reason)};
}

void check_within(const Review& review, const Review& approved) {
  for (const FieldChange& change : review.changes) {
    const bool is_named = std::any_of(approved.changes.begin(), approved.changes.end(), [&](const FieldChange& named) {
      if (change.destructive) return named.destructive && named.path == change.path;
      return path_within(change.path, named.path);
    });
    if (!is_named)
      fail(ErrorKind::transient, fmt::format("{} changed while the module was being applied", change.path));
  }
}

}  // namespace graft::terraform
