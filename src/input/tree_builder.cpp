#include "input/tree_builder.h"

#include <algorithm>

namespace graft::input {
namespace {

constexpr std::size_t deepest_document = 200;

// No more than the scalar and its separator take in the source, so a document without aliases is judged by its size.
std::size_t bytes_of_scalar(const Value& value) { return value.str().size() + value.spelling().size() + 1; }

}  // namespace

void fail_too_large(Position position) {
  fail_at(position, "the document is larger than 16 MiB", "split it into several documents");
}

void TreeBuilder::grow(std::size_t bytes, std::size_t levels, Position position) {
  bytes_ += bytes;
  if (open_.size() + levels > deepest_document) fail_at(position, "the document is nested more than 200 levels deep");
  if (bytes_ > largest_document) fail_at(position, "the document is larger than 16 MiB with its aliases expanded");
}

void TreeBuilder::key(std::string text, Position position, bool merges) {
  grow(text.size(), 0, position);
  open_.back().key = Key{std::move(text), position, merges};
}

void TreeBuilder::remember(std::string_view anchor, Value scalar) {
  const std::size_t bytes = bytes_of_scalar(scalar);
  anchors_[std::string(anchor)] = {std::move(scalar), bytes, 0};
}

void TreeBuilder::scalar(Value value, Position position, std::string_view anchor) {
  grow(bytes_of_scalar(value), 0, position);
  if (!anchor.empty()) remember(anchor, value);
  attach(std::move(value), 0, position);
}

void TreeBuilder::alias(std::string_view anchor, Position position) {
  const auto found = anchors_.find(anchor);
  if (found == anchors_.end()) {
    fail_at(position, "this alias names no anchor that ends before it in the same document",
            "put text that begins with * in quotes");
  }
  const Node& node = found->second;
  if (expects_key()) {
    key(placed(node.value, position).as_text(), position);
    return;
  }
  grow(node.bytes, node.levels, position);
  attach(node.value, node.levels, position);
}

void TreeBuilder::begin(bool is_map, Position position, std::string_view anchor) {
  if (expects_key()) fail_at(position, "a key must be a string, not a map or a list");
  const std::size_t bytes_before = bytes_;
  grow(1, 1, position);
  open_.push_back({is_map, position, std::string(anchor), bytes_before});
}

void TreeBuilder::end() {
  Collection& ended = open_.back();
  Value value = ended.is_map ? finish_map(ended) : Value::list(std::move(ended.items));
  const std::size_t levels = ended.levels_inside + 1;
  const Position position = ended.position;
  if (!ended.anchor.empty()) anchors_[ended.anchor] = {value, bytes_ - ended.bytes_before, levels};
  open_.pop_back();
  attach(std::move(value), levels, position);
}

void TreeBuilder::attach(Value value, std::size_t levels, Position position) {
  value.set_position(position);
  if (open_.empty()) {
    root_ = std::move(value);
    return;
  }
  Collection& parent = open_.back();
  parent.levels_inside = std::max(parent.levels_inside, levels);
  if (!parent.key) {
    parent.items.push_back(std::move(value));
    return;
  }
  if (parent.key->merges) {
    merge_into(parent, value, parent.key->position);
  } else {
    value.set_position(parent.key->position);
    parent.members.push_back({std::move(parent.key->text), std::move(value)});
  }
  parent.key.reset();
}

void TreeBuilder::merge_into(Collection& map, const Value& merged, Position position) {
  for (const Value& source : merged.is_list() ? merged.items() : Value::Items{merged}) {
    if (source.is_map()) {
      // An alias shares its tree, but a merge copies each member, so one counts as a short line at the least.
      constexpr std::size_t bytes_of_line = 16;
      grow(source.size() * bytes_of_line, 0, position);
      map.items.push_back(source);
    } else {
      diagnostics_.error(position, fmt::format("<< merges maps, but this is {}", source.kind_name()));
    }
  }
}

Value TreeBuilder::finish_map(Collection& map) {
  std::vector<Member*> order;
  order.reserve(map.members.size());
  for (Member& member : map.members) order.push_back(&member);
  std::sort(order.begin(), order.end(), [](const Member* left, const Member* right) {
    const int comparison = left->key.compare(right->key);
    return comparison != 0 ? comparison < 0 : left < right;
  });

  // Of equal keys Value::map keeps the last, so the map's own members follow the merged ones.
  Value::Members members;
  members.reserve(order.size());
  std::reverse(map.items.begin(), map.items.end());
  for (const Value& source : map.items) members.insert(members.end(), source.members().begin(), source.members().end());
  const std::size_t merged_count = members.size();
  for (Member* member : order) {
    if (members.size() > merged_count && members.back().key == member->key) {
      diagnostics_.error(member->value.position(), fmt::format("duplicate key \"{}\"", member->key),
                         fmt::format("it is first used on line {}", members.back().value.position().line));
    } else {
      members.push_back(std::move(*member));
    }
  }
  return Value::map(std::move(members));
}

}  // namespace graft::input
