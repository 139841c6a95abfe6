#include "ownership/holdings.h"

#include <algorithm>

#include "core/path.h"

namespace graft::ownership {
namespace {

bool has_named_items(const Value& list) {
  return list.is_list() &&
         std::ranges::all_of(list.items(), [](const Value& item) { return item["name"].is_string(); });
}

bool may_hold(const Doubt& doubt, const Removal& removal) {
  if (!removal.path.empty() && !removal.entry_key) return false;  // a tag that is taken back is soon set again
  if (doubt.type.empty() || doubt.type == removal.type) return true;
  return (removal.may_change_type || removal.entry_key) && provider_of(doubt.type) == provider_of(removal.type);
}

}  // namespace

Keys keys_of(const Place& place, const std::string& type, const Observation& observed) {
  Keys keys{Key(place, alias_of(type, observed.uid))};
  for (const std::string& alias : observed.aliases) keys.emplace_back(place, alias);
  return keys;
}

void Holdings::hold(const Keys& keys, Holding holding) {
  const auto shared = std::make_shared<const Holding>(std::move(holding));
  for (const Key& key : keys) {
    auto& holders = by_key_[key.text];
    const auto own = std::ranges::find_if(holders, [&](const auto& each) { return each->slot == shared->slot; });
    if (own == holders.end()) {
      holders.push_back(shared);
    } else {
      *own = shared;
    }
  }
}

Holders Holdings::holders_of(const Keys& keys, const std::string& other_than_slot) const {
  Holders holders;
  for (const Key& key : keys) {
    const auto found = by_key_.find(key.text);
    if (found == by_key_.end()) continue;
    for (const auto& holder : found->second) {
      const auto is_same = [&](const auto& each) { return each->slot == holder->slot; };
      if (holder->slot != other_than_slot && std::ranges::none_of(holders, is_same)) holders.push_back(holder);
    }
  }
  return holders;
}

void Holdings::resolve(const std::string& id) {
  std::erase_if(doubts_, [&](const Doubt& doubt) { return doubt.id == id; });
}

Demand Holdings::demand_for(const Removal& removal) const {
  for (const auto& holder : holders_of(removal.keys, removal.slot)) {
    if (removal.path.empty() || holder->entries.contains(removal.path)) return {Demand::Answer::held, holder->id};
  }
  if (removal.entry_key) {
    const Holders holders = holders_of({*removal.entry_key}, removal.slot);
    if (!holders.empty()) return {Demand::Answer::held, holders.front()->id};
  }
  const auto doubt = std::ranges::find_if(doubts_, [&](const Doubt& each) { return may_hold(each, removal); });
  return doubt == doubts_.end() ? Demand() : Demand{Demand::Answer::unsure, doubt->id};
}

void Holdings::learn(const Holdings& other, const Removal& removal) {
  Keys keys = removal.keys;
  if (removal.entry_key) keys.push_back(*removal.entry_key);
  for (const Key& key : keys) {
    for (const auto& holder : other.holders_of({key}, removal.slot)) {
      hold({key}, {holder->id, holder->slot, holder->type, {}, holder->entries, holder->is_entry});
    }
  }
}

std::optional<std::string> first_overlap(const Value& left, const Value& right, Overlap counted,
                                         const std::string& path) {
  if (counted == Overlap::unequal && left == right) return {};
  if (left.is_null() || right.is_null() || left.is_unknown() || right.is_unknown()) return {};
  if (left.is_map() && right.is_map()) {
    for (const Member& member : left.members()) {
      if (member.key == "name" && path.ends_with(']')) continue;
      if (auto found = first_overlap(member.value, right[member.key], counted, child_path(path, member.key)))
        return found;
    }
    return {};
  }
  if (!has_named_items(left) || !has_named_items(right)) return path;
  for (const Value& ours : left.items()) {
    for (const Value& theirs : right.items()) {
      if (ours["name"] != theirs["name"]) continue;
      if (auto found = first_overlap(ours, theirs, counted, fmt::format("{}[name={}]", path, ours["name"].str())))
        return found;
    }
  }
  return {};
}

}  // namespace graft::ownership
