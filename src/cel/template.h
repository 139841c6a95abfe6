#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft::cel {

// Gives the value of a top-level name, or nullptr if there is none.
using Scope = std::function<const Value*(std::string_view name)>;

// A top-level name that an expression reads.
struct Reference {
  std::string name;
  Position position;
};

// A tree whose strings may hold `${...}` expressions. It never changes, is cheap to copy, and threads may share it.
class Template {
 public:
  Template() = default;  // null
  static Template compile(const Value& tree, Diagnostics& diagnostics);
  static Template literal(Value tree);  // nothing in it is an expression

  const Value& source() const { return source_; }
  const std::vector<Reference>& references() const;  // each name once

  // What depends on an unknown value, or on a missing member of an open map, is unknown. What is computed from a
  // sensitive value is sensitive. A value that is only passed on keeps its spelling, and each result takes the
  // position of its expression. Throws input errors, whose text holds no sensitive value.
  Value evaluate(const Scope& scope) const;

 private:
  struct Program;

  Value source_;
  std::shared_ptr<const Program> program_;  // null when there is no expression
};

}  // namespace graft::cel
