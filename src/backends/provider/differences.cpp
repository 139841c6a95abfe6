#include "backends/provider/differences.h"

#include <algorithm>

#include "backends/provider/entries.h"
#include "backends/provider/meaning.h"
#include "backends/provider/pairing.h"
#include "backends/provider/states.h"
#include "core/json_writer.h"

namespace graft::provider {
namespace {

// A place in a value, and in its schema.
struct Spot {
  const Field* field;
  Path path;
  std::string name;  // without indices

  Spot member(const std::string& key) const {
    if (field->kind == Field::Kind::map) return {&field->element(), path / key, name};
    return {field->part(key), path / key, field_path(name, *field->part(key))};
  }
  Spot item(std::size_t index) const { return {&field->element(), path / index, name}; }
  bool has_members() const { return field->kind == Field::Kind::object || field->kind == Field::Kind::map; }
  bool has_blocks() const { return field->is_sequence() && field->element().kind == Field::Kind::object; }
};

bool is_never_read(const ResourceType& type, const Spot& spot) {
  return spot.field->write_only || spot.name.ends_with("_wo_version") || is_among(spot.name, type.entry().unreadable);
}

bool mean_the_same(const ResourceType& type, const Spot& spot, const Value& left, const Value& right) {
  return same_or_blank(left, right) ||
         same_or_blank(canonical(type, *spot.field, spot.name, left), canonical(type, *spot.field, spot.name, right));
}

class Comparison {
 public:
  // `named` gathers the live items that are declared, unless it is null.
  explicit Comparison(const ResourceType& type, Names* named = nullptr) : type_(type), named_(named) {}

  void compare_fields(const Value& fields, const Value& state) {
    const Spot root{&type_.root()};
    const Value plain = without_entries(type_, fields);
    for (const Member& field : plain.members()) {
      if (type_.is_option(field.key)) continue;
      compare(root.member(field.key), field.value, state[field.key]);
    }
  }

  std::vector<Difference> take() { return std::move(found_); }

  void compare(const Spot& spot, const Value& declared, const Value& live) {
    const bool is_hidden = spot.field->sensitive && is_blank(live) && !is_blank(declared);
    if (is_hidden || is_never_read(type_, spot)) {
      found_.push_back({spot.path, spot.name, live, declared, true, spot.field->write_only});
    } else if (spot.has_members() && declared.is_map() && (live.is_map() || spot.field->kind == Field::Kind::map)) {
      for (const Member& member : declared.members()) compare(spot.member(member.key), member.value, live[member.key]);
    } else if (spot.has_blocks() && declared.is_list()) {
      compare_blocks(spot, declared, live);
    } else {
      Names dropped = spot.field->is_sequence() ? sort_plain_items(spot, declared, live) : Names();
      if (!is_met(spot, declared, live)) {
        found_.push_back({spot.path, spot.name, live, declared, false, false, spot.field, std::move(dropped)});
      }
    }
  }

 private:
  bool is_met(const Spot& spot, const Value& declared, const Value& live) const {
    if (declared.contains_unknown()) return false;
    if (declared.is_string() && type_.meaning_of(spot.name) == Meaning::version) {
      return meets_version(live.str(), declared.str());
    }
    const bool is_new_key = spot.field->name.empty() && live.is_null();
    return !is_new_key && mean_the_same(type_, spot, declared, live);
  }

  std::string text_of_item(const Spot& spot, const Value& item) const {
    const Field& element = spot.field->element();
    return spot.name + to_json(canonical(type_, element, spot.name, mirror_of(element, item)));
  }

  // Notes the live items that are declared, and returns the others.
  Names sort_plain_items(const Spot& spot, const Value& declared, const Value& live) {
    if (!declared.is_list() || !live.is_list() || declared.contains_unknown()) return {};
    Names wanted;
    for (const Value& item : declared.items()) wanted.push_back(text_of_item(spot, item));
    Names dropped;
    for (const Value& item : live.items()) {
      std::string text = text_of_item(spot, item);
      Names* into = is_among(text, wanted) ? named_ : &dropped;
      if (into != nullptr) into->push_back(std::move(text));
    }
    return dropped;
  }

  std::vector<Difference> differences_in_item(const Spot& spot, const Value& declared, const Value& live,
                                              Names* named) const {
    Comparison inner(type_, named);
    inner.compare({&spot.field->element(), {}, spot.name}, declared, live);
    return inner.take();
  }

  // A changed field puts an end to the undeclared ones that exclude it.
  void end_alternatives(const Spot& spot, const Difference& changed, const Value& declared, Value& item) const {
    if (changed.path.steps().empty()) return;
    const std::string prefix = spot.name + ".";
    for (const Names& group : type_.entry().one_of) {
      if (!is_among(prefix + std::get<std::string>(changed.path.steps().front()), group)) continue;
      for (const std::string& field : group) {
        if (!declared.contains(field.substr(prefix.size()))) item.erase(field.substr(prefix.size()));
      }
    }
  }

  void compare_blocks(const Spot& spot, const Value& declared, const Value& live) {
    const Partners partners =
        pair_items(*spot.field, declared.items(), live.items(), [&](const Value& item, const Value& other) {
          return std::ranges::all_of(differences_in_item(spot, item, other, nullptr), &Difference::unreadable);
        });
    Names dropped;
    bool is_aligned = declared.size() == live.size();
    for (std::size_t index = 0; index < live.size(); ++index) {
      is_aligned = is_aligned && partners[index] == index;
      Names* into = std::ranges::count(partners, std::optional(index)) != 0 ? named_ : &dropped;
      if (into != nullptr && !spot.field->single) into->push_back(text_of_item(spot, live.items()[index]));
    }
    const bool is_ordered = spot.field->kind == Field::Kind::list || spot.field->single;
    if (is_ordered && is_aligned) {
      for (std::size_t i = 0; i < live.size(); ++i) compare(spot.item(i), declared.items()[i], live.items()[i]);
      return;
    }
    Value wanted = declared;
    bool all_met = !is_ordered && declared.size() == live.size();
    bool hides_some = false;
    for (std::size_t index = 0; index < declared.size(); ++index) {
      const std::optional<std::size_t> partner = partners[index];
      all_met = all_met && partner;
      if (!partner) continue;
      Value& item = wanted.edit_items()[index];
      item = mirror_of(spot.field->element(), live.items()[*partner]);
      for (const Difference& each :
           differences_in_item(spot, declared.items()[index], live.items()[*partner], named_)) {
        each.path.edit_in(item) = each.wanted;
        if (!each.unreadable) end_alternatives(spot, each, declared.items()[index], item);
        dropped.insert(dropped.end(), each.dropped.begin(), each.dropped.end());
        hides_some = hides_some || each.unreadable;
        all_met = all_met && each.unreadable;
      }
    }
    if (all_met && !hides_some) return;
    found_.push_back({spot.path, spot.name, live, wanted, all_met, false, spot.field, std::move(dropped)});
  }

  const ResourceType& type_;
  Names* named_;
  std::vector<Difference> found_;
};

void collect_remembered(const ResourceType& type, const Spot& spot, const Value& declared, Value& values) {
  if (spot.field->sensitive || is_never_read(type, spot)) {
    values.set(spot.path.str(), declared);
  } else if (spot.has_members() && declared.is_map()) {
    for (const Member& member : declared.members())
      collect_remembered(type, spot.member(member.key), member.value, values);
  } else if (spot.has_blocks() && declared.is_list()) {
    for (std::size_t i = 0; i < declared.size(); ++i)
      collect_remembered(type, spot.item(i), declared.items()[i], values);
  }
}

void collect_changes(const ResourceType& type, const Spot& spot, const Value& prior, const Value& planned,
                     std::vector<Path>& paths) {
  if (!spot.field->settable() || planned.is_unknown() || prior == planned) return;
  if (spot.has_members() && prior.is_map() && planned.is_map()) {
    for (const Member& member : planned.members()) {
      collect_changes(type, spot.member(member.key), prior[member.key], member.value, paths);
    }
    for (const Member& member : prior.members()) {
      if (!planned.contains(member.key)) collect_changes(type, spot.member(member.key), member.value, {}, paths);
    }
  } else if (spot.has_blocks() && prior.size() == planned.size() &&
             (spot.field->kind == Field::Kind::list || prior.size() <= 1)) {
    for (std::size_t i = 0; i < prior.size(); ++i) {
      collect_changes(type, spot.item(i), prior.items()[i], planned.items()[i], paths);
    }
  } else if (!mean_the_same(type, spot, mirror_of(*spot.field, prior), mirror_of(*spot.field, planned))) {
    paths.push_back(spot.path);
  }
}

}  // namespace

std::vector<Difference> find_differences(const ResourceType& type, const Value& fields, const Value& state) {
  Comparison comparison(type);
  comparison.compare_fields(fields, state);
  return comparison.take();
}

Names declared_items(const ResourceType& type, const Value& fields, const Value& state) {
  Names named;
  Comparison(type, &named).compare_fields(fields, state);
  return named;
}

Value remembered_values(const ResourceType& type, const Value& fields) {
  Value values = Value::map();
  collect_remembered(type, {&type.root()}, fields, values);
  return values;
}

std::vector<Path> planned_changes(const ResourceType& type, const Value& prior, const Value& planned) {
  std::vector<Path> paths;
  collect_changes(type, {&type.root()}, prior, planned, paths);
  return paths;
}

}  // namespace graft::provider
