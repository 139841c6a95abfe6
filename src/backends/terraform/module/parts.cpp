#include "backends/terraform/module/parts.h"

#include <algorithm>

#include "backends/provider/links.h"
#include "backends/provider/meaning.h"
#include "backends/terraform/module/tags.h"
#include "core/path.h"

namespace graft::terraform {
namespace {

using Verb = PlannedChange::Verb;

FieldChange describe_creation(Module& module, const PlannedChange& change) {
  Value declared = without_markers(change.after);
  const hcl::Block* block = module.block_of(change.address);
  std::erase_if(declared.edit_members(), [&](const Member& attribute) {
    return provider::is_blank(attribute.value) || block == nullptr || !declares(*block, attribute.key);
  });
  return {change.address, {}, std::move(declared)};
}

std::vector<FieldChange> describe_differences(Module& module, const PlannedChange& change) {
  std::vector<Difference> differences = module.differences(change);
  const std::optional<provider::ResourceType> type = module.objects.type_of(change.type);
  const bool is_imported = !module.memo.parts.at(change.address).import_id.empty();
  std::erase_if(differences, [&](const Difference& difference) {
    const bool is_made_up = is_imported && type && type->is_option(difference.attribute);  // by the import
    const bool is_computed_anew = change.verb == Verb::replace && difference.after.is_unknown() &&
                                  !provider::is_among(difference.attribute, change.immutable);
    return !difference.is_material() || is_made_up || is_computed_anew;
  });
  return describe_update(change.address, differences);
}

// Without its entries, and without the live values that graft has laid under arguments that come out null.
Value plain_fields(Module& module, const PlannedChange& change, const Part& part) {
  Value fields = module.fields_of(change);
  const PartMemo& memo = module.memo.parts.at(change.address);
  std::erase_if(fields.edit_members(), [&](const Member& field) {
    const auto lies_in_it = [&](const Member& entry) { return path_within(entry.key, field.key); };
    return std::ranges::any_of(memo.defaults.members(), lies_in_it) ||
           std::ranges::any_of(part.entries.members(), lies_in_it) ||
           std::ranges::any_of(part.observed.entries.members(), lies_in_it) || provider::is_blank(field.value);
  });
  for (const Member& entry : part.entries.members()) {
    if (path_within(entry.key, "tags")) Path::parse(entry.key).edit_in(fields) = entry.value;
  }
  return fields;
}

void note_provisioners(Module& module, const PlannedChange& change, std::vector<std::string>& notes) {
  const hcl::Block* block = module.block_of(change.address);
  if (block == nullptr) return;
  for (const hcl::Block* provisioner : block->nested("provisioner")) {
    const std::string* when = provisioner->argument("when");
    const bool is_at_delete = when != nullptr && when->find("destroy") != std::string::npos;
    if (change.verb != Verb::replace && change.verb != (is_at_delete ? Verb::remove : Verb::create)) continue;
    notes.push_back(fmt::format("{} runs its {} provisioner as it is {}", change.address, name_of(*provisioner),
                                is_at_delete ? "deleted" : "created"));
  }
}

Part part_of(Module& module, const Planner& planner, const PlannedChange& change) {
  Part part = module.part_at(change.address, change.before, change.after);
  part.is_let_go = change.verb == Verb::forget;
  note_provisioners(module, change, part.preview.notes);
  if (!part.is_declared) return part;
  if (!exists_only_in_state(change.type)) part.fields = plain_fields(module, change, part);
  const Sought sought = planner.adoption().outcome_of(change.address);
  part.observed.absent = sought.absent;
  part.observed.leaves_key = planner.adoption().leaves_key(change.address);
  if (sought.match) part.observed.found_by = sought.match->found_by;
  Preview& preview = part.preview;
  preview.changes = change.verb == Verb::create ? std::vector{describe_creation(module, change)}
                                                : describe_differences(module, change);
  if (change.verb == Verb::replace) {
    preview.immutable = change.immutable;
    if (preview.immutable.empty()) preview.immutable = {"what tofu replaces it for"};
    // A value that lives in the state alone is nobody's object.
    part.observed.wants_redo = change.tainted || exists_only_in_state(change.type);
  }
  const Restraint& restraint = planner.restraint();
  part.would_write = change.makes_object() || !preview.changes.empty() || restraint.own_edits.contains(change.address);
  if (const auto hidden = restraint.hidden.find(change.address); hidden != restraint.hidden.end()) {
    preview.changes.insert(preview.changes.end(), hidden->second.changes.begin(), hidden->second.changes.end());
    preview.notes.insert(preview.notes.end(), hidden->second.notes.begin(), hidden->second.notes.end());
  }
  for (const std::string& path : module.memo.parts.at(change.address).drawn) {
    preview.notes.push_back(fmt::format("{} keeps its {}, which the module draws at random", change.address, path));
  }
  return part;
}

// What cannot be looked for may well exist, unless all that it hangs on is the module's own making.
bool may_overwrite(Module& module, const Planner& planner, const Plan& plan, const PlannedChange& change) {
  const Sought sought = planner.adoption().outcome_of(change.address);
  if (sought.can_be_looked_for || !module.subject.lifecycle.adopt) return false;
  if (module.refers_to(change.after, Origin::adopted)) return true;
  const std::optional<provider::ResourceType> type = module.objects.type_of(change.type);
  const Value fields = module.fields_of(change);
  if (!type || type->is_always_new() || fields.contains_unknown() || module.refers_to(fields, Origin::created))
    return false;
  const auto names_a_new_part = [&](const Member& field) {
    return field.value.is_string() && std::ranges::any_of(plan.changes, [&](const PlannedChange& other) {
             const auto is_its_name = [&](const Member& name) {
               return name.value == field.value && provider::is_own_name(other.type, name.key);
             };
             return &other != &change && other.verb == Verb::create &&
                    std::ranges::any_of(other.after.members(), is_its_name);
           });
  };
  return std::ranges::none_of(fields.members(), names_a_new_part);
}

}  // namespace

std::vector<Part> parts_of(Module& module, const Planner& planner, const Plan& plan) {
  std::vector<Part> parts;
  for (const PlannedChange& change : plan.changes) {
    if (!change.deposed) parts.push_back(part_of(module, planner, change));
  }
  for (const std::string& address : planner.excluded()) parts.push_back(module.part_at(address, {}, Value::map()));
  return parts;
}

std::vector<FieldChange> check_plan(Module& module, const Planner& planner, const Plan& plan) {
  std::vector<Error> refusals = planner.restraint().refusals;
  std::vector<FieldChange> deposed;
  for (const PlannedChange& change : plan.changes) {
    if (change.deposed) {
      const Leeway leeway = module.subject.parts->leeway_of(module.part_at(change.address, change.before, {}));
      deposed.push_back({change.address, id_of(change.before), {}, "delete: it was replaced", true});
      if (leeway.origin == Origin::created || leeway.may_remove) continue;
      refusals.push_back({.message = fmt::format("{} has a deposed object, {}, that graft did not create",
                                                 change.address, id_of(change.before)),
                          .hint = "finish that replacement with tofu"});
    }
    if (change.verb == Verb::create && may_overwrite(module, planner, plan, change)) {
      refusals.push_back({.message = "graft cannot tell whether " + change.address + " exists",
                          .hint = "under the module's `imports`, give this address its import id; or \"\" to have it "
                                  "created, which may overwrite one that exists"});
    }
  }
  if (!refusals.empty()) throw Failure(refusals);
  return deposed;
}

}  // namespace graft::terraform
