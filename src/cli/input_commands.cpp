// validate and graph, which read the input and nothing else.

#include "cli/commands.h"
#include "cli/declaration.h"
#include "cli/terminal.h"
#include "cli/var_files.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "engine/engine.h"

namespace graft::cli {
namespace {

using Dependencies = std::map<std::string, std::vector<std::string>>;

Value diagnostics_to_value(const std::vector<Error>& errors) {
  Value list = Value::list();
  for (const Error& error : errors) {
    Value item = Value::map({{"message", error.message}, {"hint", error.hint}});
    if (error.position.known()) {
      item.set("file", error.position.file_name());
      item.set("line", error.position.line);
      item.set("column", error.position.column);
    }
    list.push_back(std::move(item));
  }
  return list;
}

void print_verdict(const std::vector<Error>& errors, const std::vector<Error>& warnings) {
  const Value verdict = Value::map({{"valid", errors.empty()},
                                    {"errors", diagnostics_to_value(errors)},
                                    {"warnings", diagnostics_to_value(warnings)}});
  print_result(to_pretty_json(verdict) + "\n");
}

// Arrows point from a resource to what comes after it.
std::string to_dot(const Dependencies& dependencies) {
  std::string text = "digraph stack {\n  rankdir=LR;\n  node [shape=box];\n";
  for (const auto& [id, earlier] : dependencies) {
    text += fmt::format("  {};\n", to_json(id));
    for (const std::string& other : earlier) text += fmt::format("  {} -> {};\n", to_json(other), to_json(id));
  }
  return text + "}\n";
}

std::string to_mermaid(const Dependencies& dependencies) {
  std::string text = "flowchart LR\n";
  std::map<std::string, std::size_t> numbers;
  for (const auto& [id, earlier] : dependencies) {
    const std::string label =
        replace_all(replace_all(replace_all(printable(id), "#", "#35;"), "\"", "#34;"), "<", "#60;");
    text += fmt::format("  n{}[\"{}\"]\n", numbers.emplace(id, numbers.size()).first->second, label);
  }
  for (const auto& [id, earlier] : dependencies) {
    for (const std::string& other : earlier) text += fmt::format("  n{} --> n{}\n", numbers.at(other), numbers.at(id));
  }
  return text;
}

}  // namespace

int run_validate(const Arguments& arguments) {
  try {
    const Declaration declared = declare(read_input(arguments), with_var_files_read(arguments), Purpose::check);
    print_warnings(declared.warnings);
    if (arguments.wants_json()) {
      print_verdict({}, declared.warnings);
    } else {
      print_result("The input is valid.\n");
    }
    return exit_success;
  } catch (const Failure& failure) {
    if (arguments.wants_json()) print_verdict(failure.errors(), {});
    throw;
  }
}

int run_graph(const Arguments& arguments) {
  const Declaration declared = declare(read_input(arguments), with_var_files_read(arguments), Purpose::check);
  const Dependencies dependencies = engine::dependencies(declared.stack, declared.toolkit.drivers);
  if (arguments.wants_json()) {
    Value::Members members;
    for (const auto& [id, earlier] : dependencies) members.push_back({id, Value::strings(earlier)});
    print_result(to_pretty_json(Value::map(std::move(members))) + "\n");
  } else {
    print_result(arguments.output == "mermaid" ? to_mermaid(dependencies) : to_dot(dependencies));
  }
  return exit_success;
}

}  // namespace graft::cli
