#include "backends/kubernetes/merge.h"

#include <algorithm>

#include "core/text.h"

namespace graft::kubernetes {
namespace {

bool lacks_key(const Value& item, const Type& list) {
  return std::any_of(list.keys.begin(), list.keys.end(), [&](const std::string& key) {
    return item[key].is_null() && list.item().member_or_any(key).fallback.is_null();
  });
}

Value merged_items(const Value& live, const Value& declared, const Type& type) {
  Value::Items items;
  for (const Value& item : declared.items()) {
    const Value before = items_with_key_of(item, live, type);
    const bool is_single = before.size() == 1 && items_with_key_of(item, declared, type).size() == 1;
    items.push_back(is_single ? merged(before.items().front(), item, type.item()) : item);
  }
  std::size_t next = 0;
  for (const Value& item : live.items()) {
    if (find_item(declared.items(), item, type) < declared.size()) {
      next = std::max(next, find_item(items, item, type) + 1);
    } else {
      items.insert(items.begin() + static_cast<std::ptrdiff_t>(next++), item);
    }
  }
  return Value::list(std::move(items));
}

}  // namespace

std::optional<Error> obstacle_to_apply(const Value& value, const Type& type, const Trail& trail) {
  if (!type.merges(value) || type.kind == Type::Kind::any) return std::nullopt;
  if (value.is_map()) {
    for (const auto& [key, member] : value.members()) {
      if (auto obstacle = obstacle_to_apply(member, type.member_or_any(key), trail.into(key))) return obstacle;
    }
    return std::nullopt;
  }
  for (std::size_t index = 0; index < value.size(); ++index) {
    const Value& item = value.items()[index];
    if (has_unknown_key(item, type)) continue;
    if (const bool is_keyless = lacks_key(item, type); is_keyless || find_item(value.items(), item, type) != index) {
      return Error{ErrorKind::input, trail.path() + (is_keyless ? " has an item with no key" : " has this item twice"),
                   type.keys.empty() ? "" : "its items are told apart by " + join(type.keys, " and "), item.position()};
    }
    if (auto obstacle = obstacle_to_apply(item, type.item(), trail.into(type, value.items(), index))) return obstacle;
  }
  return std::nullopt;
}

Value merged(const Value& live, const Value& declared, const Type& type) {
  if (!type.merges(declared) || declared.kind() != live.kind()) return declared;
  if (declared.is_list()) return merged_items(live, declared, type);
  Value result = live;
  for (const auto& [key, value] : declared.members())
    result.set(key, merged(live[key], value, type.member_or_any(key)));
  return result;
}

Value merge_patch_between(const Value& before, const Value& after) {
  if (!before.is_map() || !after.is_map()) return after;
  Value patch = Value::map();
  for (const auto& [key, value] : after.members()) {
    if (before[key] != value) patch.set(key, merge_patch_between(before[key], value));
  }
  for (const Member& member : before.members()) {
    if (!after.contains(member.key)) patch.set(member.key, {});
  }
  return patch;
}

}  // namespace graft::kubernetes
