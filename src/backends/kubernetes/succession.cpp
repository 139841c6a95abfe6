#include "backends/kubernetes/succession.h"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/refusals.h"
#include "core/path.h"
#include "core/text.h"

namespace graft::kubernetes {
namespace {

Field parent_of(const Field& field) { return {field.begin(), field.end() - 1}; }

Field child_of(Field field, std::string step) {
  field.push_back(std::move(step));
  return field;
}

// A list with keys, to which the update adds items.
struct GrowingList {
  Field field;
  const Type& type;
  const Value& declared;
  const Value& live;

  Field field_of(const Value& item) const { return child_of(field, item_step(item, type)); }
  bool is_declared(const Value& item) const { return find_item(declared.items(), item, type) < declared.size(); }
  bool is_live(const Value& item) const { return find_item(live.items(), item, type) < live.size(); }
};

std::vector<GrowingList> growing_lists(const Situation& situation, const std::vector<Difference>& changed) {
  FieldSet fields;
  for (const Difference& difference : changed) {
    if (difference.kind != Difference::Kind::value || difference.field.empty()) continue;
    if (names_item(difference.field) && difference.live.is_null()) fields.insert(parent_of(difference.field));
    if (difference.declared.is_list() && difference.type->merges(difference.live)) fields.insert(difference.field);
  }
  std::vector<GrowingList> lists;
  for (const Field& field : fields) {
    const Value* declared = find_field(situation.subject.body, field);
    const Value* live = find_field(situation.live, field);
    if (declared != nullptr && live != nullptr && declared->is_list() && live->is_list())
      lists.push_back({field, type_at(situation.type, field), *declared, *live});
  }
  return lists;
}

// It was not there when the object last matched.
bool is_newcomer(const Field& item, const Situation& situation) {
  return !situation.state.footprint.fields.empty() && !touches(situation.formerly, item) &&
         !situation.neighbours.contains(item);
}

Value without_keys(Value item, const Type& list) {
  if (!item.is_map()) return Value::map();
  for (const std::string& key : list.keys) item.erase(key);
  return item;
}

void pair_items(const GrowingList& list, const Situation& situation, Removals& removals) {
  struct Pair {
    std::ptrdiff_t unlikeness;
    std::size_t distance;
    std::size_t arrival;
    std::size_t leaver;
    bool is_repair;
  };
  std::vector<Pair> pairs;
  for (std::size_t arrival = 0; arrival < list.declared.size(); ++arrival) {
    const Value& item = list.declared.items()[arrival];
    if (list.is_live(item)) continue;
    const bool has_vanished = touches(situation.formerly, list.field_of(item));
    const Value content = without_keys(item, list.type);
    for (std::size_t leaver = 0; leaver < list.live.size(); ++leaver) {
      const Value& old = list.live.items()[leaver];
      const Field field = list.field_of(old);
      if (list.is_declared(old) || situation.is_off_limits(field)) continue;
      const std::size_t alike = count_alike_members(content, old, list.type.item());
      const bool is_namesake = content.contains("name") && content["name"] == old["name"];
      const bool is_copy = !list.type.keys.empty() && (alike == content.size() || is_namesake);
      if (has_vanished ? !is_copy || !is_newcomer(field, situation) : !touches(situation.formerly, field)) continue;
      pairs.push_back({-static_cast<std::ptrdiff_t>(alike + (is_namesake ? content.size() : 0)),
                       std::max(arrival, leaver) - std::min(arrival, leaver), arrival, leaver, has_vanished});
    }
  }
  std::ranges::stable_sort(pairs, {}, [](const Pair& pair) { return std::tuple(pair.unlikeness, pair.distance); });
  std::set<std::size_t> placed;
  for (const Pair& pair : pairs) {
    const Field field = list.field_of(list.live.items()[pair.leaver]);
    if (is_removed(field, removals) || !placed.insert(pair.arrival).second) continue;
    removals.push_back({field, pair.is_repair ? "a declared item was edited into it" : "it gives way to a new item",
                        true, list.declared.items()[pair.arrival]});
  }
}

// The undeclared members of the map in which a change lies.
std::vector<Field> undeclared_siblings(const Field& changed, const Situation& situation) {
  std::vector<Field> siblings;
  if (changed.empty() || names_item(changed)) return siblings;
  const Field parent = parent_of(changed);
  const Value* declared = find_field(situation.subject.body, parent);
  const Value* live = find_field(situation.live, parent);
  if (declared == nullptr || live == nullptr || !live->is_map() || parent == Field{"f:metadata"}) return siblings;
  for (const Member& member : live->members()) {
    if (declared->contains(member.key) || (parent.empty() && member.key == "status")) continue;
    Field field = child_of(parent, "f:" + member.key);
    if (!situation.is_off_limits(field) && !situation.is_edited(field)) siblings.push_back(std::move(field));
  }
  return siblings;
}

void leave_choice(const Difference& difference, const Situation& situation, Removals& removals) {
  const std::string& choice = difference.live.str();
  if (choice.empty() || std::isupper(static_cast<unsigned char>(choice.front())) == 0) return;
  if (!difference.declared.is_string()) return;
  for (const Field& field : undeclared_siblings(difference.field, situation)) {
    if (lower(field.back().substr(2)) != lower(choice) || !find_field(situation.live, field)->is_map()) continue;
    add_removals(removals, {{field, "it belongs to " + choice, true}});
  }
}

// As the server writes a path, without the indexes, which are those of the merged object.
std::string plain_path_of(const Field& field) {
  std::vector<std::string> names;
  for (const std::string& step : field) {
    if (step.starts_with("f:")) names.push_back(step.substr(2));
  }
  return join(names, ".");
}

void suspect_items(const GrowingList& list, const std::vector<Objection>& objections, const Situation& situation,
                   Removals& suspects) {
  const std::string path = plain_path_of(list.field);
  const auto is_inside = [&](const Objection& objection) { return path_within(objection.path, path); };
  const auto is_clash = [&](const Objection& objection) { return objection.is_duplicate && is_inside(objection); };
  const auto count = std::ranges::count_if(objections, is_inside);
  // Two items that may each stand only alone, as a Service's ports may without names.
  const bool both_refused = count > 1 && list.live.size() == 1 && list.declared.size() == 1;
  const bool any_clash = both_refused || std::ranges::any_of(objections, is_clash);
  for (const Value& item : list.live.items()) {
    const Field field = list.field_of(item);
    if (list.is_declared(item) || situation.is_off_limits(field)) continue;
    if (any_clash || (count > 0 && is_newcomer(field, situation)))
      add_removals(suspects, {{field, "it cannot stand beside a declared item", true}});
  }
}

}  // namespace

Removals predecessors(const Situation& situation, const std::vector<Difference>& changed) {
  Removals removals;
  for (const GrowingList& list : growing_lists(situation, changed)) pair_items(list, situation, removals);
  for (const Difference& difference : changed) leave_choice(difference, situation, removals);
  return removals;
}

Removals copies_of(const Removals& removals, const Situation& situation) {
  Removals copies;
  for (const Removal& removal : removals) {
    const Value& value = *find_field(situation.live, removal.field);
    if (!value.is_string() || is_entry_map(parent_of(removal.field), declared_address(situation.subject.body)))
      continue;
    for (const Field& field : undeclared_siblings(removal.field, situation)) {
      const bool is_copy =
          removal.field.back().starts_with(field.back()) && *find_field(situation.live, field) == value;
      if (is_copy && !situation.owners.is_shared(field))
        copies.push_back({field, "the server's copy of a removed field"});
    }
  }
  return copies;
}

Removals suspects_of(const kube::ApiFailure& refusal, const Situation& situation,
                     const std::vector<Difference>& changed, const Removals& removals) {
  const std::vector<Objection> objections = objections_in(refusal);
  Removals suspects;
  for (const Field& field : dropped_survivors(situation, removals)) {
    if (!situation.is_off_limits(field)) suspects.push_back({field, "the update is refused while it stays", true});
  }
  for (const GrowingList& list : growing_lists(situation, changed))
    suspect_items(list, objections, situation, suspects);
  for (const Difference& difference : changed) {
    if (difference.field.empty()) continue;
    const std::string parent = plain_path_of(parent_of(difference.field));
    const bool is_choice = std::ranges::any_of(objections, [&](const Objection& objection) {
      const std::size_t dot = objection.path.rfind('.');
      return objection.is_exclusion && (objection.path.empty() || objection.path == parent ||
                                        objection.path.substr(0, dot == std::string::npos ? 0 : dot) == parent);
    });
    if (!is_choice) continue;
    for (const Field& field : undeclared_siblings(difference.field, situation))
      add_removals(suspects, {{field, "it cannot stand beside a declared field", true}});
  }
  std::erase_if(suspects, [&](const Removal& suspect) { return is_removed(suspect.field, removals); });
  return suspects;
}

}  // namespace graft::kubernetes
