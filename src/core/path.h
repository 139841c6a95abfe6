#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/value.h"

namespace graft {

// The way from a root to one of its parts, written as `spec.ports[0].name` or `tags["kubernetes.io/role"]`.
class Path {
 public:
  using Step = std::variant<std::string, std::size_t>;

  Path() = default;
  // The inverse of str(). Throws an input error at `position`.
  static Path parse(std::string_view text, Position position = {});

  Path operator/(std::string_view key) const;
  Path operator/(std::size_t index) const;
  const std::vector<Step>& steps() const { return steps_; }
  std::string str() const;
  bool operator==(const Path&) const = default;

  const Value* find_in(const Value& root) const;  // nullptr if missing
  Value& edit_in(Value& root) const;              // adds the maps and items on the way
  bool erase_in(Value& root) const;

 private:
  std::vector<Step> steps_;
};

// The same notation on text, for callers that never walk the path.
std::string child_path(std::string_view parent, std::string_view key);
std::string child_path(std::string_view parent, std::size_t index);
bool path_within(std::string_view path, std::string_view ancestor);  // a path is within itself

}  // namespace graft
