#pragma once

#include <string>
#include <vector>

#include "backends/kubernetes/fields.h"
#include "backends/kubernetes/schema.h"
#include "core/value.h"

namespace graft::kubernetes {

// A declared field whose live value is another.
struct Difference {
  enum class Kind {
    value,
    doubtful,  // the server may have added defaults, or left out a zero; only it can tell
    order,     // of a list's items; the two values then name them
  };

  Kind kind = Kind::value;
  std::string path;
  Field field;
  const Type* type = nullptr;
  Value live;  // null if it is missing
  Value declared;
  bool drops_items = false;  // the live value is one to Kubernetes, and has items that the declared one lacks

  std::string digest() const;
};

// Whether a value that is written whole is the live one, but for what the server may have added or left out.
bool is_alike(const Value& declared, const Value& live, const Type& type);
std::size_t count_alike_members(const Value& declared, const Value& live, const Type& type);

// Compares by meaning, and looks at declared fields only.
std::vector<Difference> differences(const Value& declared, const Value& live, const Type& type);

// The declaration without its initial fields. Inside a value that is written whole, they take their live values.
Value without_initial(Value declared, const Value& live, const Type& type, const std::vector<std::string>& paths);

}  // namespace graft::kubernetes
