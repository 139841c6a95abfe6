#include "backends/terraform/state/flat.h"

#include <algorithm>
#include <map>

#include "core/error.h"

namespace graft::terraform {
namespace {

// Keys, relative to one node of the tree, and their values. The node's own value has the empty key.
using FlatKeys = std::map<std::string_view, const Value*>;

std::map<std::string_view, FlatKeys> by_first_step(const FlatKeys& keys) {
  std::map<std::string_view, FlatKeys> groups;
  for (const auto& [key, value] : keys) {
    const std::size_t dot = key.find('.');
    groups[key.substr(0, dot)].emplace(dot == std::string_view::npos ? "" : key.substr(dot + 1), value);
  }
  return groups;
}

Value flat_node(const FlatKeys& keys, int depth);

// A list's items are numbered from 0, and a set's by their hashes.
Value flat_list(const FlatKeys& keys, int depth) {
  std::map<std::pair<std::size_t, std::string_view>, Value> by_number;
  for (const auto& [index, group] : by_first_step(keys)) {
    if (index != "#") by_number.emplace(std::pair(index.size(), index), flat_node(group, depth + 1));
  }
  Value list = Value::list();
  for (auto& [number, item] : by_number) list.push_back(std::move(item));
  return list;
}

Value flat_node(const FlatKeys& keys, int depth) {
  constexpr int deepest = 200;
  if (depth > deepest) fail(ErrorKind::terminal, "its flat attributes are more than 200 levels deep");
  if (const auto own = keys.find(""); own != keys.end()) return *own->second;
  if (keys.contains("#")) return flat_list(keys, depth);
  Value::Members members;
  const bool holds_collections = std::any_of(keys.begin(), keys.end(), [](const auto& entry) {
    return entry.first.ends_with(".#") || entry.first.ends_with(".%");
  });
  if (keys.contains("%") && !holds_collections) {
    // A map's keys may hold dots: "kubernetes.io/role".
    for (const auto& [key, value] : keys) members.push_back({std::string(key), *value});
  } else {
    for (const auto& [key, group] : by_first_step(keys)) {
      members.push_back({std::string(key), flat_node(group, depth + 1)});
    }
  }
  Value map = Value::map(std::move(members));
  map.erase("%");
  return map;
}

}  // namespace

Value unflatten(const Value& flat) {
  FlatKeys keys;
  for (const Member& member : flat.members()) keys.emplace(member.key, &member.value);
  if (keys.contains("id")) keys.erase("%");  // some writers count the root too, but it is an object
  return flat_node(keys, 0);
}

}  // namespace graft::terraform
