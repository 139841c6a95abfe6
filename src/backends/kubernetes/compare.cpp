#include "backends/kubernetes/compare.h"

#include <algorithm>

#include "backends/kubernetes/merge.h"
#include "backends/kubernetes/quantity.h"
#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/path.h"

namespace graft::kubernetes {
namespace {

enum class Likeness { same, doubtful, different };  // from best to worst

// Whether a server that omits empty values could have left this one out.
bool is_zero(const Value& value) {
  if (!value.is_map()) {
    return value.is_null() || value == Value(false) || value == Value(0) || value == Value("") ||
           value == Value::list();
  }
  return std::all_of(value.members().begin(), value.members().end(),
                     [](const Member& member) { return is_zero(member.value); });
}

Likeness likeness(const Value& declared, const Value& live, const Type& type);

Likeness likeness_of_maps(const Value& declared, const Value& live, const Type& type) {
  Likeness worst = Likeness::same;
  for (const Member& member : declared.members()) {
    worst = std::max(worst, likeness(member.value, live[member.key], type.member_or_any(member.key)));
  }
  for (const Member& extra : live.members()) {
    if (declared.contains(extra.key) || extra.value == type.member_or_any(extra.key).fallback) continue;
    // Only a named field can have a default.
    worst = std::max(worst, type.fields.contains(extra.key) ? Likeness::doubtful : Likeness::different);
  }
  return worst;
}

// Of two values that are written whole.
Likeness likeness(const Value& declared, const Value& live, const Type& type) {
  if (declared.is_unknown()) return Likeness::different;
  if (live.is_null() && !declared.is_null()) return is_zero(declared) ? Likeness::doubtful : Likeness::different;
  if (declared.is_map() && live.is_map()) return likeness_of_maps(declared, live, type);
  if (declared.is_list() && live.is_list() && declared.size() == live.size()) {
    Likeness worst = Likeness::same;
    for (std::size_t index = 0; index < live.size(); ++index) {
      worst = std::max(worst, likeness(declared.items()[index], live.items()[index], type.item()));
    }
    return worst;
  }
  const bool equal = type.kind == Type::Kind::quantity ? same_quantity(declared.str(), live.str()) : declared == live;
  return equal ? Likeness::same : Likeness::different;
}

bool would_drop_items(const Value& declared, const Value& live, const Type& type) {
  if (declared.contains_unknown() || declared.kind() != live.kind()) return false;
  if (live.is_map()) {
    return std::any_of(live.members().begin(), live.members().end(), [&](const Member& member) {
      return !declared.contains(member.key) && !type.fields.contains(member.key);
    });
  }
  return live.is_list() && std::any_of(live.items().begin(), live.items().end(), [&](const Value& item) {
           return std::all_of(declared.items().begin(), declared.items().end(), [&](const Value& wanted) {
             return likeness(wanted, item, type.item()) == Likeness::different;
           });
         });
}

class Comparison {
 public:
  void visit(const Value& declared, const Value& live, const Type& type, const Trail& trail) {
    const bool merges = type.merges(declared);
    if (merges && declared.is_map() && live.is_map()) {
      for (const Member& member : declared.members()) {
        visit(member.value, live[member.key], type.member_or_any(member.key), trail.into(member.key));
      }
    } else if (merges && declared.is_list() && (live.is_list() || declared.size() == 0)) {
      visit_items(declared, live, type, trail);
    } else if (const Likeness like = likeness(declared, live, type); like != Likeness::same) {
      add(like == Likeness::doubtful ? Difference::Kind::doubtful : Difference::Kind::value, declared, live, type,
          trail);
      found.back().drops_items = would_drop_items(declared, live, type);
    }
  }

  std::vector<Difference> found;

 private:
  void add(Difference::Kind kind, const Value& declared, const Value& live, const Type& type, const Trail& trail) {
    found.push_back({kind, trail.path(), trail.field(), &type, live, declared});
  }

  void visit_items(const Value& declared, const Value& live, const Type& type, const Trail& trail) {
    const Value::Items& items = declared.items();
    if (std::any_of(items.begin(), items.end(), [&](const Value& item) { return has_unknown_key(item, type); })) {
      return add(Difference::Kind::value, Value::unknown(), live, type, trail);
    }
    const std::size_t start = found.size();
    Likeness repeats = Likeness::same;
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < items.size(); ++index) {
      const std::size_t at = find_item(live.items(), items[index], type);
      const Value wanted = items_with_key_of(items[index], declared, type);
      const Value present = items_with_key_of(items[index], live, type);
      if (wanted.size() > 1 || present.size() > 1) {
        repeats = std::max(repeats, likeness(wanted, present, type));
      } else if (at == live.size()) {
        add(Difference::Kind::value, items[index], {}, type.item(), trail.into(type, items, index));
      } else if (!type.keys.empty()) {
        visit(items[index], live.items()[at], type.item(), trail.into(type, items, index));
        places.push_back(at);
      }
    }
    if (repeats != Likeness::same) {  // no field names one of several items with one key, so the list differs whole
      const bool is_plain = repeats == Likeness::different || !std::is_sorted(places.begin(), places.end()) ||
                            std::any_of(found.begin() + static_cast<std::ptrdiff_t>(start), found.end(),
                                        [](const Difference& each) { return each.kind != Difference::Kind::doubtful; });
      found.resize(start);
      add(is_plain ? Difference::Kind::value : Difference::Kind::doubtful, merged(live, declared, type), live, type,
          trail);
      return;
    }
    // Order has meaning for init containers, and for variables that refer to one another.
    if (std::is_sorted(places.begin(), places.end())) return;
    const auto names = [&] {
      Value listed;
      for (const std::size_t at : places) listed.push_back(live.items()[at][type.keys.front()]);
      return listed;
    };
    const Value wanted = names();
    std::sort(places.begin(), places.end());
    add(Difference::Kind::order, wanted, names(), type, trail);
  }
};

using Steps = std::vector<Path::Step>;

void drop_initial(Value& declared, const Value& live, const Type& type, bool whole, Steps::const_iterator step,
                  Steps::const_iterator end) {
  whole = whole || !type.merges(declared);
  const bool last = step + 1 == end;
  if (const auto* key = std::get_if<std::string>(&*step)) {
    if (!declared.contains(*key)) return;
    if (!last) return drop_initial(declared.edit(*key), live[*key], type.member_or_any(*key), whole, step + 1, end);
    if (whole && live.contains(*key)) return declared.set(*key, live[*key]);
    declared.erase(*key);
    return;
  }
  const std::size_t index = std::get<std::size_t>(*step);
  if (!declared.is_list() || index >= declared.size() || !live.is_list()) return;
  Value& item = declared.edit_items()[index];
  const std::size_t at = whole ? index : find_item(live.items(), item, type);
  if (at >= live.size()) return;  // a new item starts with its initial values
  if (last) {
    item = live.items()[at];
    return;
  }
  const Value before = item;
  drop_initial(item, live.items()[at], type.item(), whole, step + 1, end);
  for (const std::string& name : type.keys) {
    if (before.contains(name)) item.set(name, before[name]);
  }
}

}  // namespace

std::string Difference::digest() const {
  constexpr std::size_t digits = 16;
  return sha256_hex(to_json(Value::list({path, live, declared}))).substr(0, digits);
}

bool is_alike(const Value& declared, const Value& live, const Type& type) {
  return likeness(declared, live, type) != Likeness::different;
}

std::size_t count_alike_members(const Value& declared, const Value& live, const Type& type) {
  return std::ranges::count_if(declared.members(), [&](const Member& member) {
    return is_alike(member.value, live[member.key], type.member_or_any(member.key));
  });
}

std::vector<Difference> differences(const Value& declared, const Value& live, const Type& type) {
  Comparison comparison;
  comparison.visit(declared, live, type, {});
  return std::move(comparison.found);
}

Value without_initial(Value declared, const Value& live, const Type& type, const std::vector<std::string>& paths) {
  for (const std::string& text : paths) {
    const Path path = Path::parse(text);
    if (!path.steps().empty()) drop_initial(declared, live, type, false, path.steps().begin(), path.steps().end());
  }
  return declared;
}

}  // namespace graft::kubernetes
