#include "backends/provider/differences.h"

#include <algorithm>

#include "backends/provider/entries.h"
#include "backends/provider/meaning.h"
#include "backends/provider/states.h"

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
  explicit Comparison(const ResourceType& type) : type_(type) {}

  std::vector<Difference> take() { return std::move(found_); }

  void compare(const Spot& spot, const Value& declared, const Value& live) {
    const bool is_hidden = spot.field->sensitive && is_blank(live) && !is_blank(declared);
    if (is_hidden || is_never_read(type_, spot)) {
      found_.push_back({spot.path, spot.name, live, declared, true, spot.field->write_only});
    } else if (spot.has_members() && declared.is_map() && (live.is_map() || spot.field->kind == Field::Kind::map)) {
      for (const Member& member : declared.members()) compare(spot.member(member.key), member.value, live[member.key]);
    } else if (spot.has_blocks() && declared.is_list()) {
      compare_blocks(spot, declared, live);
    } else if (!is_met(spot, declared, live)) {
      found_.push_back({spot.path, spot.name, live, declared});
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

  void compare_blocks(const Spot& spot, const Value& declared, const Value& live) {
    const bool pairs_by_index = spot.field->kind == Field::Kind::list || spot.field->single;
    if (pairs_by_index && declared.size() == live.size()) {
      for (std::size_t i = 0; i < live.size(); ++i) compare(spot.item(i), declared.items()[i], live.items()[i]);
      return;
    }
    Value::Items unused = live.items();
    Value wanted = declared;
    bool all_met = declared.size() == live.size();
    bool hides_some = false;
    for (Value& item : wanted.edit_items()) {
      std::vector<Difference> left;
      const auto partner = std::find_if(unused.begin(), unused.end(), [&](const Value& candidate) {
        Comparison inner(type_);
        inner.compare({&spot.field->element(), {}, spot.name}, item, candidate);
        left = inner.take();
        return std::all_of(left.begin(), left.end(), [](const Difference& each) { return each.unreadable; });
      });
      all_met = all_met && partner != unused.end();
      if (partner == unused.end()) continue;
      item = mirror_of(spot.field->element(), *partner);
      for (const Difference& hidden : left) hidden.path.edit_in(item) = hidden.wanted;
      hides_some = hides_some || !left.empty();
      unused.erase(partner);
    }
    if (!all_met || hides_some) found_.push_back({spot.path, spot.name, live, wanted, all_met});
  }

  const ResourceType& type_;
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
  const Spot root{&type.root()};
  for (const Member& field : fields.members()) {
    if (holds_entries(type, field.key) || type.is_option(field.key)) continue;
    comparison.compare(root.member(field.key), field.value, state[field.key]);
  }
  return comparison.take();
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
