#include "backends/terraform/module/quiet.h"

#include <algorithm>

#include "backends/terraform/module/witnessed.h"

namespace graft::terraform {
namespace {

bool is_option(const Module& module, const PlannedChange& change, const Difference& difference) {
  const std::optional<provider::ResourceType> type = module.objects.type_of(change.type);
  return type && type->is_option(difference.attribute) && !difference.after.contains_unknown();
}

// A provider may say that it will compute a value anew, only because an option differs.
bool may_be_computed(const Module& module, const PlannedChange& change, const Difference& difference) {
  const std::optional<provider::ResourceType> type = module.objects.type_of(change.type);
  const provider::Field* field = type ? type->root().part(difference.path) : nullptr;
  return difference.after.is_unknown() && field != nullptr && field->computed;
}

}  // namespace

bool QuietParts::freeze_witnessed(Module& module, const PlannedChange& change) {
  bool has_frozen = false;
  for (const std::string& name : witnessed_attributes(module, change)) {
    if (needed_[module.block_of(change.address)].contains(name) || !witnessed_[change.address].insert(name).second)
      continue;
    has_frozen = freezes_[change.address].insert(name).second;
    if (!change.after[name].contains_unknown()) options_[change.address].set(name, change.after[name]);
  }
  return has_frozen;
}

// tofu ignores a path for all the instances of a block. A write needs its options, as `apply_immediately`.
bool QuietParts::thaw(Module& module, const PlannedChange& written) {
  const hcl::Block* block = module.block_of(written.address);
  std::set<std::string>& needed = needed_[block];
  for (const Difference& each : module.differences(written)) {
    if (each.is_material()) needed.insert(each.path);
  }
  for (const Member& option : options_[written.address].members()) {
    if (!witnessed_[written.address].contains(option.key)) needed.insert(option.key);
  }
  bool has_thawed = false;
  for (auto& [address, paths] : freezes_) {
    if (module.block_of(address) != block) continue;
    has_thawed |= std::erase_if(paths, [&](const std::string& path) { return needed.contains(path); }) != 0;
    for (const std::string& path : needed) options_[address].erase(path);
  }
  return has_thawed;
}

bool QuietParts::learn(Module& module, const Plan& plan) {
  bool alters_plan = false;
  for (const PlannedChange& change : plan.changes) {
    if (change.verb == PlannedChange::Verb::update && !change.deposed) alters_plan |= freeze_witnessed(module, change);
  }
  if (alters_plan) return true;
  std::vector<const PlannedChange*> quiet;
  for (const PlannedChange& change : plan.changes) {
    if (change.verb != PlannedChange::Verb::update || change.deposed) continue;
    const bool is_imported = !module.memo.parts.at(change.address).import_id.empty();
    const bool was_frozen = freezes_.contains(change.address);
    const bool differs = std::ranges::any_of(module.differences(change), [&](const Difference& each) {
      return each.is_material() && !(is_imported && is_option(module, change, each)) &&
             (was_frozen || !may_be_computed(module, change, each));
    });
    if (differs) {
      alters_plan |= thaw(module, change);
    } else if (is_imported || module.leeway_of(change).origin != Origin::created) {
      quiet.push_back(&change);
    }
  }
  for (const PlannedChange* change : quiet) {
    const std::set<std::string>& needed = needed_[module.block_of(change->address)];
    std::set<std::string>& frozen = freezes_[change->address];
    for (const Difference& each : module.differences(*change)) {
      if (each.after.contains_unknown() || needed.contains(each.path) || !frozen.insert(each.path).second) continue;
      if (each.path == each.attribute && is_option(module, *change, each))
        options_[change->address].set(each.path, each.after);
      // A data source waits for any update of what it names.
      alters_plan = alters_plan || change->after.contains_unknown() || !plan.read_later.empty();
    }
  }
  return alters_plan;
}

}  // namespace graft::terraform
