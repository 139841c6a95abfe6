#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"

namespace graft::plugin {

// A node of a provider's schema: a resource, one of its attributes or blocks, or the element of a collection.
struct Field {
  enum class Kind { string, number, boolean, list, set, map, object, tuple, dynamic };

  std::string name;  // empty for an element
  Kind kind = Kind::dynamic;
  bool required = false;
  bool optional = true;
  bool computed = false;
  bool sensitive = false;
  bool write_only = false;
  bool deprecated = false;
  bool block = false;        // when it is left out, a collection of blocks is empty and not null
  bool single = false;       // a list or set of at most one block
  std::vector<Field> parts;  // an object's fields by name, a tuple's in order, or a collection's one element

  bool settable() const { return required || optional; }
  bool is_sequence() const { return kind == Kind::list || kind == Kind::set; }
  const Field& element() const { return parts.front(); }
  const Field* part(std::string_view wanted) const;  // nullptr if missing, or if this is no object
  std::vector<std::string> settable_names() const;
};

struct TypeSchema {
  std::int64_t version = 0;
  Field root;
};

// From Terraform's JSON notation of a type, such as ["list", "string"].
Field field_of_type(const Value& type);

}  // namespace graft::plugin
