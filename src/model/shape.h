#pragma once

#include <string>
#include <vector>

namespace graft {

// The outline of a provider's resource type, or of one of its fields, for those who translate names.
struct Shape {
  enum class Kind { string, number, boolean, list, map, object, any };

  std::string name;  // of the field; empty for an element
  Kind kind = Kind::any;
  bool settable = true;  // false if only the provider computes it
  bool required = false;
  bool sensitive = false;
  bool single = false;       // a list that holds at most one item
  std::vector<Shape> parts;  // an object's fields, or the one element of a list or a map
};

// The provider types that are installed. It contacts no cloud, and threads may share it.
class Schemas {
 public:
  virtual ~Schemas() = default;
  // Both throw an input error if the provider is missing; shape_of also if the type is.
  virtual std::vector<std::string> types_of(const std::string& provider) = 0;
  virtual Shape shape_of(const std::string& type) = 0;
};

}  // namespace graft
