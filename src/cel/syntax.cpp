#include "cel/syntax.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/path.h"
#include "core/text.h"

namespace graft::cel {
namespace {

struct Macro {
  std::string_view name;
  Operation operation;
  std::size_t variables;
  bool may_filter = false;
};

constexpr std::array<Macro, 18> macros = {{
    {"all", Operation::all, 1},
    {"all", Operation::all, 2},
    {"exists", Operation::exists, 1},
    {"exists", Operation::exists, 2},
    {"exists_one", Operation::exists_one, 1},
    {"exists_one", Operation::exists_one, 2},
    {"existsOne", Operation::exists_one, 1},
    {"existsOne", Operation::exists_one, 2},
    {"filter", Operation::filter, 1},
    {"map", Operation::to_list, 1, true},
    {"sortBy", Operation::sort_by, 1},
    {"transformList", Operation::to_list, 2, true},
    {"transformMap", Operation::to_map, 2, true},
    {"transformMapEntry", Operation::to_entries, 2, true},
    {"optMap", Operation::optional_map, 1},
    {"optFlatMap", Operation::optional_flat_map, 1},
    {"or", Operation::or_else, 0},
    {"orValue", Operation::or_value, 0},
}};

// `parts` holds the operand, the variables' names, and then the rest.
Node make_macro(Operation operation, std::string_view name, std::size_t variable_count, std::vector<Node> parts) {
  std::vector<std::string> variables;
  for (; variables.size() < variable_count; parts.erase(parts.begin() + 1)) {
    if (parts[1].operation != Operation::name || (!variables.empty() && variables[0] == parts[1].name)) {
      fail_at({}, fmt::format("argument {} of {}() must be a new variable's name", variables.size() + 1, name));
    }
    variables.push_back(parts[1].name);
  }
  Node node = make_node(operation, std::move(parts));
  node.variables = std::move(variables);
  return node;
}

Node make_call(const Function& function, std::string_view name, std::vector<Node> arguments) {
  if (!takes_count(function, arguments.size())) {
    fail_at({}, fmt::format("{}() has the wrong number of arguments", name), describe_overloads(function));
  }
  Node node = make_node(Operation::call, std::move(arguments));
  node.function = &function;
  return node;
}

std::string hint_for_unknown(const std::string& name, bool is_method) {
  if (const Function* other_form = find_function(name, !is_method)) return describe_overloads(*other_form);
  std::vector<std::string> names = function_names(is_method);
  if (is_method) {
    for (const Macro& macro : macros) names.emplace_back(macro.name);
  } else {
    names.insert(names.end(), {"has", "cel.bind"});
  }
  return suggest(name, names);
}

bool is_library(const std::string& name) {
  const std::vector<std::string> names = function_names(false);
  return name == "cel" || std::any_of(names.begin(), names.end(),
                                      [&](const std::string& known) { return known.starts_with(name + "."); });
}

}  // namespace

void fail_too_deep() { fail_at({}, "the expression is nested more than 200 levels deep"); }

Node make_node(Operation operation, std::vector<Node> children) {
  Node node{operation, std::move(children)};
  for (const Node& child : node.children) node.height = std::max(node.height, child.height + 1);
  if (node.height > deepest_nesting) fail_too_deep();
  return node;
}

Node make_operator(std::string_view symbol, std::vector<Node> operands) {
  if (symbol == "&&") return make_node(Operation::both, std::move(operands));
  if (symbol == "||") return make_node(Operation::either, std::move(operands));
  return make_function_call(std::string(symbol), std::move(operands));
}

Node make_function_call(const std::string& name, std::vector<Node> arguments) {
  if (name == "has") {
    if (arguments.size() != 1 || arguments[0].operation != Operation::select) {
      fail_at({}, "has() takes one selection of a field, such as has(a.b)");
    }
    return make_node(Operation::has, std::move(arguments[0].children));
  }
  if (name == "cel.bind") {
    if (arguments.size() != 3) fail_at({}, "cel.bind() takes a name, its value and an expression");
    std::swap(arguments[0], arguments[1]);
    return make_macro(Operation::bind, name, 1, std::move(arguments));
  }
  const Function* function = find_function(name, false);
  if (function == nullptr) fail_at({}, fmt::format("unknown function {}()", name), hint_for_unknown(name, false));
  return make_call(*function, name, std::move(arguments));
}

Node make_method_call(const std::string& name, std::vector<Node> receiver_and_arguments) {
  std::vector<Node> parts = std::move(receiver_and_arguments);
  const std::string receiver = parts[0].name;
  const std::string qualified = fmt::format("{}.{}", receiver, name);
  const Function* method = find_function(name, true);
  const bool is_macro = std::any_of(macros.begin(), macros.end(), [&](const Macro& one) { return one.name == name; });
  if (find_function(qualified, false) != nullptr || (method == nullptr && !is_macro && is_library(receiver))) {
    parts.erase(parts.begin());
    return make_function_call(qualified, std::move(parts));
  }
  for (const Macro& macro : macros) {
    const std::size_t plain_count = macro.variables + 2;
    if (macro.name == name && (parts.size() == plain_count || (macro.may_filter && parts.size() == plain_count + 1))) {
      return make_macro(macro.operation, name, macro.variables, std::move(parts));
    }
  }
  if (is_macro) fail_at({}, fmt::format("{}() has the wrong number of arguments", name));
  if (method == nullptr) fail_at({}, fmt::format("unknown function {}()", name), hint_for_unknown(name, true));
  return make_call(*method, name, std::move(parts));
}

std::string path_of(const Node& node) {
  if (node.operation != Operation::select) return node.name;
  const std::string parent = path_of(node.children[0]);
  const Datum& key = node.children[1].value;
  if (!parent.empty() && key.is(Type::string)) return child_path(parent, key.text());
  if (!parent.empty() && key.is_whole() && key.number() >= 0) {
    return child_path(parent, static_cast<std::size_t>(key.number()));
  }
  return {};
}

}  // namespace graft::cel
