#include "backends/kubernetes/removals.h"

#include <algorithm>

#include "backends/kubernetes/manifest.h"
#include "core/path.h"
#include "core/text.h"

namespace graft::kubernetes {
namespace {

bool may_remove(const Field& field, const Situation& situation) {
  const FieldSet& added = situation.state.added;
  const FieldSet& ours = situation.owners.ours();
  if (!added.contains(field) || situation.owners.is_shared(field)) return false;
  for (auto part = ours.lower_bound(field); part != ours.end() && lies_within(*part, field); ++part) {
    if (!added.contains(*part)) return false;
  }
  return true;
}

// The engine releases these itself, and knows what they displaced.
FieldSet recorded_entries(const Subject& subject) {
  FieldSet fields;
  if (!subject.record) return fields;
  for (const OwnedEntry& entry : subject.record->entries) fields.insert(field_at(entry.path));
  return fields;
}

bool holds_entries(const Field& field, const Situation& situation) {
  return field == Field{"f:metadata"} || is_entry_map(field, declared_address(situation.subject.body));
}

class LeftoverSearch {
 public:
  LeftoverSearch(const Situation& situation, const Appliers& appliers) : situation_(situation), appliers_(appliers) {}

  Removals run() {
    visit(situation_.subject.body, situation_.live, situation_.type);
    return std::move(found_);
  }

 private:
  template <typename Visit>
  void for_each_part(const Value& live, const Type& type, const Visit& visit_part) {
    here_.emplace_back();
    if (live.is_map()) {
      for (const auto& [key, value] : live.members()) {
        here_.back() = "f:" + key;
        visit_part(value, type.member_or_any(key));
      }
    } else {
      for (const Value& item : live.items()) {
        here_.back() = item_step(item, type);
        visit_part(item, type.item());
      }
    }
    here_.pop_back();
  }

  void visit(const Value& declared, const Value& live, const Type& type) {
    if (!type.merges(live) || declared.kind() != live.kind()) return;
    // An item whose key is not known yet may be any.
    if (declared.is_list() &&
        std::ranges::any_of(declared.items(), [&](const Value& item) { return has_unknown_key(item, type); })) {
      return;
    }
    for_each_part(live, type, [&](const Value& part, const Type& part_type) {
      if (here_ == Field{"f:status"}) return;
      const Value wanted = live.is_map() ? Value() : items_with_key_of(part, declared, type);
      if (live.is_map() && declared.contains(here_.back().substr(2))) {
        visit(declared[here_.back().substr(2)], part, part_type);
      } else if (wanted.size() == 0) {
        claim(part, part_type);
      } else if (wanted.size() == 1 && items_with_key_of(part, live, type).size() == 1) {
        visit(wanted.items().front(), part, part_type);
      }
    });
  }

  // Looks at an undeclared field. Returns whether all of it goes.
  bool claim(const Value& live, const Type& type) {
    std::vector<std::string> setters;
    bool is_wanted = false;
    bool is_wanted_in_part = false;
    for (const Holder& holder : situation_.owners.others()) {
      if (!holder.holds(here_) || holder.name() == unknown_writer) continue;
      if (!is_applier(holder, appliers_)) {
        is_wanted_in_part = true;
        is_wanted = is_wanted || holder.fields.contains(here_);
      } else if (std::ranges::find(setters, holder.name()) == setters.end()) {
        setters.push_back(holder.name());
      }
    }
    if (setters.empty() && !touches(situation_.formerly, here_)) return false;
    const bool is_entries = holds_entries(here_, situation_);
    if (!is_entries && (situation_.is_edited(here_) || situation_.is_off_limits(here_))) return false;

    // What nobody holds in an item or a structure is a default, and goes with it. In a collection it is someone's.
    const bool is_collection = type.fields.empty() || here_.size() == 1;
    if (names_item(here_) ? is_wanted : is_wanted_in_part && !type.merges(live)) return false;
    if (!names_item(here_) && type.merges(live) && (is_collection || is_wanted_in_part || has_initial_parts())) {
      const std::size_t start = found_.size();
      bool all_go = true;
      for_each_part(live, type,
                    [&](const Value& part, const Type& part_type) { all_go = claim(part, part_type) && all_go; });
      if (!all_go || is_entries || is_wanted_in_part) return false;
      found_.resize(start);
    }
    found_.push_back({here_, setters.empty() ? "no longer declared" : "left by " + join(setters, " and ")});
    return true;
  }

  bool has_initial_parts() const {
    return std::ranges::any_of(situation_.subject.lifecycle.initial, [&](const std::string& path) {
      return path_within(path, path_of(here_, situation_.live));
    });
  }

  const Situation& situation_;
  const Appliers& appliers_;
  Field here_;
  Removals found_;
};

}  // namespace

bool is_removed(const Field& field, const Removals& removals) {
  return std::ranges::any_of(removals, [&](const Removal& removal) { return lies_within(field, removal.field); });
}

void add_removals(Removals& removals, const Removals& more) {
  for (const Removal& removal : more) {
    if (is_removed(removal.field, removals)) continue;
    std::erase_if(removals, [&](const Removal& each) { return lies_within(each.field, removal.field); });
    removals.push_back(removal);
  }
}

FieldSet Situation::fields_declared_before() const {
  FieldSet fields = unpacked_fields(state.footprint.fields);
  fields.insert(owners.ours().begin(), owners.ours().end());
  fields.merge(recorded_entries(subject));
  return fields;
}

FieldSet Situation::fields_of_edits() const {
  FieldSet fields;
  for (const EntryEdit& edit : edits) fields.insert(field_at(edit.path));
  return fields;
}

bool Situation::is_off_limits(const Field& field) const {
  if (field.size() == 3 && field[1] == "f:annotations" && lifecycle_key_of(field[2].substr(2))) return true;
  if (!subject.lifecycle.initial.empty() && subject.lifecycle.is_initial(path_of(field, live))) return true;
  return std::ranges::any_of(owners.others(), [&](const Holder& holder) {
    return FieldManager::stack_of(holder.name()) && holder.fields.contains(field);
  });
}

Removals dropped_additions(const Situation& situation) {
  const FieldSet entries = recorded_entries(situation.subject);
  Removals removals;
  for (const Field& claim : situation.owners.ours()) {
    if (entries.contains(claim)) continue;
    for (Field field = outermost_missing(situation.subject.body, claim); !field.empty();
         field.push_back(claim[field.size()])) {
      if (is_removed(field, removals)) break;
      if (may_remove(field, situation)) {
        if (find_field(situation.live, field) != nullptr) removals.push_back({field});
        break;
      }
      if (field.size() == claim.size()) break;
    }
  }
  return removals;
}

std::vector<Field> dropped_survivors(const Situation& situation, const Removals& removals) {
  const auto goes_in_part = [&](const Field& field) {
    return std::ranges::any_of(removals, [&](const Removal& removal) { return lies_within(removal.field, field); });
  };
  FieldSet survivors;
  for (const Field& former : situation.formerly) {
    Field field = outermost_missing(situation.subject.body, former);
    if (field.empty() || is_removed(former, removals)) continue;
    // Items are named one by one, as entries are.
    const auto is_too_wide = [&] {
      return goes_in_part(field) || holds_entries(field, situation) ||
             (field.size() < former.size() && !former[field.size()].starts_with("f:"));
    };
    while (field.size() < former.size() && is_too_wide()) field.push_back(former[field.size()]);
    const Value* value = find_field(situation.live, field);
    if (value == nullptr || *value == Value::map() || is_too_wide() || situation.is_edited(field)) continue;
    if (survivors.empty() || !lies_within(field, *survivors.rbegin())) survivors.insert(std::move(field));
  }
  return {survivors.begin(), survivors.end()};
}

std::string why_it_stays(const Situation& situation, const Field& field) {
  std::vector<std::string> names;
  for (const Holder& holder : situation.owners.others()) {
    if (!holder.holds(field) || holder.name() == unknown_writer) continue;
    if (std::ranges::find(names, holder.name()) == names.end()) names.push_back(holder.name());
  }
  if (names.empty()) return "graft did not add it";
  return fmt::format("{} {} set it", join(names, " and "), names.size() == 1 ? "has" : "have");
}

Removals leftovers_of(const Situation& situation, const Appliers& appliers) {
  return LeftoverSearch(situation, appliers).run();
}

}  // namespace graft::kubernetes
