#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cel/datum.h"
#include "cel/functions.h"

namespace graft::cel {

enum class Operation {
  literal,
  name,
  select,  // [operand, key], for both a.b and a[b]
  has,     // as select
  call,
  both,      // &&
  either,    // ||
  choose,    // ?:
  or_else,   // optional.or
  or_value,  // optional.orValue
  list,      // [item...]
  map,       // [key, value...]
  // The rest are macros: [operand, filter?, body], with `variables` bound in all but the operand.
  bind,
  optional_map,
  optional_flat_map,
  all,
  exists,
  exists_one,
  filter,
  sort_by,
  to_list,
  to_map,
  to_entries,
};

struct Node {
  Operation operation = Operation::literal;
  std::vector<Node> children;
  Datum value;                         // of a literal
  std::string name;                    // of a name
  const Function* function = nullptr;  // of a call
  std::vector<std::string> variables;
  bool optional_select = false;  // a.?b
  bool optional_item = false;    // [?a] and {?k: a}
  int height = 1;
};

// Each throws an input error without a position.
Node make_node(Operation operation, std::vector<Node> children);
Node make_operator(std::string_view symbol, std::vector<Node> operands);
Node make_function_call(const std::string& name, std::vector<Node> arguments);
Node make_method_call(const std::string& name, std::vector<Node> receiver_and_arguments);
[[noreturn]] void fail_too_deep();

std::string path_of(const Node& node);  // "a.b[0]"; empty unless it is a name and constant selections

}  // namespace graft::cel
