#include "backends/terraform/module/keeping.h"

#include <algorithm>

#include "backends/provider/collections.h"
#include "backends/provider/entries.h"
#include "backends/provider/meaning.h"
#include "backends/terraform/module/tags.h"
#include "core/path.h"
#include "documents/document.h"

namespace graft::terraform {
namespace {

using Cause = Difference::Cause;

bool is_part_of(const Value& smaller, const Value& larger) {
  return std::all_of(smaller.members().begin(), smaller.members().end(),
                     [&](const Member& member) { return larger[member.key] == member.value; });
}

bool keep_tags(Module& module, const PlannedChange& change, const Leeway& leeway, PartMemo& part) {
  const Value live = tags_in(change.before);
  const Value earlier =
      std::exchange(part.tags_beneath, tags_beneath(change.before, leeway.releases, module.objects.default_tags(part)));
  if (!is_part_of(earlier, part.tags_beneath)) return true;
  // Tags that are added beneath alter nothing if they are live, and the plan leaves the live ones as they are.
  const bool grew = earlier.size() != part.tags_beneath.size();
  return grew && !(is_part_of(part.tags_beneath, live) && live == tags_in(change.after));
}

bool may_be_null(const std::string& expression) {
  return !expression.starts_with('"') && expression != "true" && expression != "false" &&
         expression.find_first_not_of("0123456789.-") != std::string::npos;
}

bool keep_attributes(Module& module, const PlannedChange& change, PartMemo& part) {
  const std::optional<provider::ResourceType> type = module.objects.type_of(part.type);
  bool alters_plan = false;
  for (const Difference& difference : module.differences(change)) {
    // An import gives options values that skip precautions, such as a final snapshot, so those are not kept.
    if (difference.attribute == "tags" || (type && type->is_option(difference.attribute))) continue;
    const std::string* expression = module.block_of(change.address)->argument(difference.path);
    if (difference.cause == Cause::undeclared) {
      if (part.ignored.insert(difference.path).second) alters_plan = alters_plan || difference.is_material();
    } else if (expression != nullptr && may_be_null(*expression) && !difference.after.is_unknown() &&
               !module.clashing[change.address].contains(difference.path) &&
               part.defaults[difference.path] != difference.before) {
      part.defaults.set(difference.path, difference.before);
      alters_plan = alters_plan || difference.is_material();
    }
  }
  return alters_plan;
}

class Restrainer {
 public:
  Restrainer(Module& module, const Plan& plan) : module_(module), plan_(plan), lifecycle_(module.subject.lifecycle) {}

  Restraint run() {
    for (const PlannedChange& change : plan_.changes) {
      if (!change.deposed && !change.tainted) restrain(change);
      if (!change.deposed) note_declared_items(change);
      if (!change.deposed && !change.makes_object()) finish(change);
    }
    for (const PlannedChange& change : plan_.changes) {
      if (restraint_.freezes.contains(change.address)) check_siblings(change);
      if (!change.deposed) refuse_anothers_object(change);
    }
    return std::move(restraint_);
  }

 private:
  void restrain(const PlannedChange& change) {
    std::vector<Difference> differences = module_.differences(change);
    std::erase_if(differences, [](const Difference& difference) { return !difference.is_material(); });
    if (differences.empty()) return;
    PartMemo& part = module_.memo.parts.at(change.address);
    const Leeway leeway = module_.leeway_of(change);
    std::erase_if(differences, [&](const Difference& difference) {
      const bool stays = is_initial(change, difference) || stays_anyway(change, leeway, part, difference);
      if (stays) freeze(change, difference.path);
      return stays;
    });
    if (leeway.may_update || differences.empty()) return;
    for (const Difference& difference : differences) freeze(change, difference.attribute);
    hide(change, describe_update(change.address, differences));
  }

  // A block that is live as the module declares it is the module's to change later.
  void note_declared_items(const PlannedChange& change) {
    const std::optional<provider::ResourceType> type = module_.objects.type_of(change.type);
    const hcl::Block* block = module_.block_of(change.address);
    if (!type || block == nullptr || change.before.is_null() || change.after.is_null()) return;
    for (const provider::Field& field : type->root().parts) {
      const Value& planned = change.after[field.name];
      // What the provider computes may be live values that the module does not declare.
      if (field.computed || field.single || !planned.is_list() || block->nested(field.name).empty() ||
          provider::collection_at(*type, field.name)) {
        continue;
      }
      for (const Value& item : planned.items()) {
        if (std::ranges::count(change.before[field.name].items(), item) != 0)
          module_.memo.parts.at(change.address).items.insert(digest_of_item(item, module_.memo.salt));
      }
    }
  }

  // A create that was cut short may not have removed what the cloud gives a new object, such as open egress.
  void finish(const PlannedChange& change) {
    const PartMemo& memo = module_.memo.parts.at(change.address);
    const std::optional<provider::ResourceType> type = module_.objects.type_of(change.type);
    if (!memo.pending || !memo.is_made || change.after.is_null() || !type) return;
    const Part part = module_.part_at(change.address, change.before, change.after);
    for (const std::string& path : type->entry().removed_by_create) {
      const Value* live = part.observed.entries.find(path);
      if (live == nullptr || part.entries.contains(path)) continue;
      hide(change, {{change.address + "." + path, *live, {}, "its create would have removed it"}});
      restraint_.own_edits[change.address].push_back({path, *live});
    }
  }

  void hide(const PlannedChange& change, const std::vector<FieldChange>& changes) {
    std::vector<FieldChange>& hidden = restraint_.hidden[change.address].changes;
    hidden.insert(hidden.end(), changes.begin(), changes.end());
  }

  void freeze(const PlannedChange& change, const std::string& path) {
    restraint_.freezes[change.address].insert(path);
    if (const Value* declared = Path::parse(path).find_in(change.after))
      module_.declared_collections[change.address].set(path, *declared);
    if (path == "tags" && is_taggable(change.before)) {
      module_.memo.parts.at(change.address).tags_beneath =
          change.before["tags"].is_map() ? change.before["tags"] : Value::map();
    }
  }

  // An `initial` path begins with the address of one instance, or of all.
  bool is_initial(const PlannedChange& change, const Difference& difference) const {
    const std::string all =
        change.address.ends_with(']') ? change.address.substr(0, change.address.rfind('[')) : change.address;
    return lifecycle_.is_initial(change.address + "." + difference.path) ||
           lifecycle_.is_initial(all + "." + difference.path);
  }

  bool stays_anyway(const PlannedChange& change, const Leeway& leeway, PartMemo& part, const Difference& difference) {
    const std::optional<provider::ResourceType> type = module_.objects.type_of(part.type);
    if (const auto shared = shared_value_at(change, difference.path)) {
      if (keeps_shared_value(change, leeway, *shared, false)) return true;
    } else if (type && type->collection(difference.path) != nullptr && change.verb == PlannedChange::Verb::update) {
      return lifecycle_.conflict != OnConflict::take && keeps_entries(change, leeway, part, difference);
    }
    if (leeway.origin != Origin::adopted || shared_value_at(change, difference.path)) return false;
    if (type && type->is_create_only(difference.attribute)) return true;
    const bool unreadable =
        difference.after.sensitive() || (type && provider::is_among(difference.attribute, type->entry().unreadable));
    if (unreadable && provider::is_blank(difference.before)) return withholds(part, difference);
    if (lifecycle_.conflict == OnConflict::take) return false;
    if (difference.cause == Cause::cleared) return true;
    return difference.cause == Cause::items && keeps_items(change, part, difference);
  }

  // What cannot be read back is taken to be in place, until its declared value changes.
  bool withholds(PartMemo& part, const Difference& difference) const {
    if (part.withheld[difference.path].str().empty()) {
      if (part.import_id.empty() && !part.withheld.contains(difference.path)) return false;
      const bool known = !difference.after.contains_unknown();
      part.withheld.set(difference.path, known ? salted_digest(module_.memo.salt, difference.after) : "");
      return true;
    }
    return part.withheld[difference.path].str() == salted_digest(module_.memo.salt, difference.after);
  }

  std::size_t count_foreign(const PartMemo& part, const Difference& difference) const {
    return static_cast<std::size_t>(std::ranges::count_if(lost_items(difference), [&](const Value& item) {
      return !part.items.contains(digest_of_item(item, module_.memo.salt));
    }));
  }

  bool leave_or_refuse(const PlannedChange& change, const Difference& difference, std::size_t foreign, bool can_leave) {
    if (can_leave) {
      restraint_.hidden[change.address].notes.push_back(
          fmt::format("{}: {} undeclared in {} left as it is", change.address, foreign, difference.path));
    } else {
      restraint_.refusals.push_back(
          {.message = fmt::format("writing {} of {} would drop {} that graft did not put there", difference.path,
                                  change.address, foreign),
           .hint = "declare those too, or set conflict: take to have them removed"});
    }
    return can_leave;
  }

  // tofu writes a collection whole. Where that would drop an entry that has to stay, graft edits the others itself.
  bool keeps_entries(const PlannedChange& change, const Leeway& leeway, const PartMemo& memo,
                     const Difference& difference) {
    const Part part = module_.part_at(change.address, change.before, change.after);
    std::vector<EntryEdit> edits = leeway.edits;
    std::erase_if(edits, [&](const EntryEdit& edit) { return !path_within(edit.path, difference.path); });
    const auto foreign = std::ranges::count_if(part.observed.entries.members(), [&](const Member& entry) {
      return path_within(entry.key, difference.path) && !part.entries.contains(entry.key) &&
             std::ranges::count(edits, entry.key, &EntryEdit::path) == 0;
    });
    if (foreign == 0 || (!difference.after.is_unknown() && count_foreign(memo, difference) == 0)) return false;
    const bool is_known =
        !provider::is_among(difference.path, part.unknown_entries) &&
        std::ranges::none_of(edits, [](const EntryEdit& edit) { return edit.after && edit.after->contains_unknown(); });
    const bool is_unset = !declares(*module_.block_of(change.address), difference.path);
    if (!leave_or_refuse(change, difference, foreign, is_known || is_unset)) return false;
    for (const EntryEdit& edit : edits) {
      hide(change, {{change.address + "." + edit.path, edit.before.value_or(Value()), edit.after.value_or(Value())}});
      if (leeway.may_update) restraint_.own_edits[change.address].push_back(edit);
    }
    return true;
  }

  // A document or a map that the module sets, and that tofu would update.
  std::optional<provider::Collection> shared_value_at(const PlannedChange& change, const std::string& path) const {
    const std::optional<provider::ResourceType> type = module_.objects.type_of(change.type);
    if (!type || change.verb != PlannedChange::Verb::update) return std::nullopt;
    std::optional<provider::Collection> found = provider::collection_at(*type, path);
    const bool is_shared = found && (found->document || found->codec == "map") &&
                           provider::applies_to(*found, change.after) &&
                           declares(*module_.block_of(change.address), path);
    return is_shared ? found : std::nullopt;
  }

  // tofu may write it as long as the outcome is the same: nothing foreign has to stay, and nothing is given back.
  bool keeps_shared_value(const PlannedChange& change, const Leeway& leeway, const provider::Collection& shared,
                          bool is_forced) {
    const std::string& address = change.address;
    const Part part = module_.part_at(address, change.before, change.after);
    const std::vector<EntryEdit> edits = provider::edits_within(leeway.edits, shared.name);
    const auto is_known = [](const EntryEdit& edit) { return !edit.after || !edit.after->contains_unknown(); };
    const bool can_edit =
        !provider::is_among(shared.name, part.unknown_entries) && std::ranges::all_of(edits, is_known);
    const std::vector<EntryEdit> going =
        provider::is_among(shared.name, part.unknown_entries) ? releases_of(part) : edits;
    const auto foreign = std::ranges::count_if(part.observed.entries.members(), [&](const Member& entry) {
      return path_within(entry.key, shared.name) && !part.entries.contains(entry.key) &&
             std::ranges::count(going, entry.key, &EntryEdit::path) == 0;
    });
    const bool restores = std::ranges::any_of(going, [&](const EntryEdit& edit) {
      return path_within(edit.path, shared.name) && edit.releases && edit.after;
    });
    const bool only_respells = can_edit && edits.empty();
    if (foreign == 0 && !restores && !only_respells && !is_forced && !is_tied_to_foreign(change, shared)) return false;
    if (!can_edit) {
      hide(change, {{address + "." + shared.name, {}, Value::unknown()}});
      if (leeway.may_update) restraint_.own_edits[address];
      restraint_.awaits_values = restraint_.awaits_values || leeway.may_update;
      return true;
    }
    for (const EntryEdit& edit : edits) {
      hide(change, {{address + "." + edit.path, edit.before.value_or(Value()), edit.after.value_or(Value())}});
      if (leeway.may_update) restraint_.own_edits[address].push_back(edit);
    }
    Path::parse(shared.name).edit_in(restraint_.spellings[address]) =
        module_.declared_collection(address, shared, change.after);
    if (foreign != 0 && !edits.empty()) {
      restraint_.hidden[address].notes.push_back(address + ": " +
                                                 documents::foreign_entries_note(foreign, shared.name));
    }
    return true;
  }

  // What would go if the part declared no entry at all.
  std::vector<EntryEdit> releases_of(Part part) const {
    part.entries = Value::map();
    part.unknown_entries.clear();
    part.observed.reserved.clear();
    return module_.subject.parts->leeway_of(part).edits;
  }

  // A table's attributes and its indexes can only be written together, so by the same hand.
  bool is_tied_to_foreign(const PlannedChange& change, const provider::Collection& shared) const {
    const auto are_tied = [](const provider::Collection& follower, const std::string& name) {
      return follower.document && (follower.name == name ? !follower.document->follows.empty()
                                                         : provider::is_among(name, follower.document->follows));
    };
    const Part part = module_.part_at(change.address, change.before, change.after);
    const std::vector<EntryEdit> edits = module_.leeway_of(change).edits;
    for (const provider::Collection& follower :
         provider::collections_of(module_.objects.type_of(change.type).value())) {
      if (!are_tied(follower, shared.name)) continue;
      for (const Member& entry : part.observed.entries.members()) {
        if (are_tied(follower, entry.key.substr(0, entry.key.find_first_of(".["))) &&
            !part.entries.contains(entry.key) && std::ranges::count(edits, entry.key, &EntryEdit::path) == 0) {
          return true;
        }
      }
    }
    return false;
  }

  void refuse_anothers_object(const PlannedChange& change) {
    const std::optional<provider::ResourceType> type = module_.objects.type_of(change.type);
    if (!type || type->entry().told_by.empty() || lifecycle_.conflict == OnConflict::take) return;
    const PartMemo& part = module_.memo.parts.at(change.address);
    const std::shared_ptr<const Record> record = module_.subject.parts->record_at(change.address);
    const bool is_named = module_.memo.inputs["imports"].contains(change.address);
    const bool is_marked = tags_in(change.before)[marker_tag].str().ends_with("/" + change.address);
    if (part.import_id.empty() || part.is_made || is_named || is_marked || (record && record->uid == part.first_uid))
      return;
    for (const Difference& difference : module_.differences(change)) {
      if (!provider::is_among(difference.attribute, type->entry().told_by) || !difference.is_material()) continue;
      restraint_.refusals.push_back(
          {.message = fmt::format("conflict: {} leads to {}, which has another {}, so it is taken to be someone else's",
                                  change.address, part.id, difference.attribute),
           .hint =
               "declare a place that is free; or, to rewrite this one, name it under `imports` or set conflict: take"});
      return;
    }
  }

  // Any other set of blocks is one value, so foreign members stay only while the module has nothing to change there.
  bool keeps_items(const PlannedChange& change, const PartMemo& part, const Difference& difference) {
    const std::size_t foreign = count_foreign(part, difference);
    const bool changes_nothing = foreign == dropped_items(difference).size() && added_items(difference).empty();
    return foreign != 0 && leave_or_refuse(change, difference, foreign, changes_nothing);
  }

  bool is_frozen(const std::string& address, const std::string& path) const {
    const auto found = restraint_.freezes.find(address);
    return found != restraint_.freezes.end() &&
           std::any_of(found->second.begin(), found->second.end(),
                       [&](const std::string& frozen) { return path_within(path, frozen); });
  }

  // tofu ignores a path for every instance of a block, which must not hide a change that another one needs.
  void check_siblings(const PlannedChange& change) {
    for (const PlannedChange& sibling : plan_.changes) {
      if (sibling.type != change.type || module_.block_of(sibling.address) != module_.block_of(change.address))
        continue;
      for (const Difference& difference : module_.differences(sibling)) {
        if (difference.path == "tags" || !difference.is_material() || !is_frozen(change.address, difference.path) ||
            is_frozen(sibling.address, difference.path)) {
          continue;
        }
        if (const auto shared = shared_value_at(sibling, difference.path)) {
          keeps_shared_value(sibling, module_.leeway_of(sibling), *shared, true);
          freeze(sibling, difference.path);
          continue;
        }
        restraint_.refusals.push_back(
            {ErrorKind::terminal,
             fmt::format("{} must keep its {}, and {} must change it", change.address, difference.path,
                         sibling.address),
             "tofu cannot do both for instances of one resource; declare the first one's live value"});
      }
    }
  }

  Module& module_;
  const Plan& plan_;
  const Lifecycle& lifecycle_;
  Restraint restraint_;
};

}  // namespace

bool keep_undeclared(Module& module, const Plan& plan) {
  bool alters_plan = false;
  for (const PlannedChange& change : plan.changes) {
    if (change.before.is_null() || change.after.is_null() || change.deposed) continue;
    PartMemo& part = module.memo.parts.at(change.address);
    const Leeway leeway = module.leeway_of(change);
    if (is_taggable(change.before) && !change.makes_object()) alters_plan |= keep_tags(module, change, leeway, part);
    if (leeway.origin == Origin::adopted) alters_plan |= keep_attributes(module, change, part);
  }
  return alters_plan;
}

Restraint restrain(Module& module, const Plan& plan) { return Restrainer(module, plan).run(); }

std::vector<FieldChange> describe_update(const std::string& address, const std::vector<Difference>& differences) {
  std::vector<FieldChange> changes;
  const auto add = [&](std::string path, const Value& before, const Value& after) {
    // A value that is becoming a secret may be its earlier self.
    if (before != after)
      changes.push_back({std::move(path), after.contains_sensitive() ? sensitive(before) : before, after});
  };
  for (const Difference& difference : differences) {
    const std::string path = address + "." + difference.path;
    const Value& before = difference.before;
    const Value& after = difference.after;
    if (!before.is_map() || !after.is_map() || before.sensitive() || after.sensitive()) {
      add(path, before, after);
      continue;
    }
    for (const Member& member : after.members()) add(child_path(path, member.key), before[member.key], member.value);
    for (const Member& member : before.members()) {
      if (!after.contains(member.key)) add(child_path(path, member.key), member.value, {});
    }
  }
  return changes;
}

}  // namespace graft::terraform
