#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft::input {

inline constexpr std::size_t largest_document = std::size_t{16} << 20;
[[noreturn]] void fail_too_large(Position position);

// Builds one document from a reader's events. It resolves aliases and merge keys, reports duplicate keys, and throws
// when a limit is passed.
class TreeBuilder {
 public:
  explicit TreeBuilder(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  bool expects_key() const { return !open_.empty() && open_.back().is_map && !open_.back().key; }
  void key(std::string text, Position position, bool merges = false);
  void scalar(Value value, Position position, std::string_view anchor = {});
  void alias(std::string_view anchor, Position position);
  void remember(std::string_view anchor, Value scalar);
  void begin(bool is_map, Position position, std::string_view anchor = {});
  void end();
  Value take() { return std::move(root_); }

 private:
  struct Key {
    std::string text;
    Position position;
    bool merges = false;
  };
  struct Node {
    Value value;
    std::size_t bytes = 0;  // with its aliases expanded
    std::size_t levels = 0;
  };
  struct Collection {
    bool is_map = false;
    Position position;
    std::string anchor;
    std::size_t bytes_before = 0;
    std::size_t levels_inside = 0;
    std::optional<Key> key;
    Value::Items items;  // for a map, the maps that it merges
    Value::Members members;
  };

  void grow(std::size_t bytes, std::size_t levels, Position position);
  void attach(Value value, std::size_t levels, Position position);
  void merge_into(Collection& map, const Value& merged, Position position);
  Value finish_map(Collection& map);

  Diagnostics& diagnostics_;
  std::vector<Collection> open_;
  std::map<std::string, Node, std::less<>> anchors_;
  std::size_t bytes_ = 0;
  Value root_;
};

}  // namespace graft::input
