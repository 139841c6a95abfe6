#include <iostream>
#include <iterator>

#include "cli/catalog_files.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/files.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "generate/generate.h"
#include "input/yaml.h"
#include "model/stack_reader.h"

namespace graft::cli {
namespace {

void check_generate_flags(const Arguments& arguments) {
  Diagnostics diagnostics;
  check_stack_name(arguments.stack, {}, diagnostics);
  if (arguments.types.empty() == arguments.from_state.empty()) {
    diagnostics.error({}, "generate takes either --type or --from-state", "see graft generate --help");
  } else if (arguments.types.empty() && !arguments.tags.empty()) {
    diagnostics.error({}, "--tag goes with --type, not with --from-state");
  }
  diagnostics.throw_if_any();
}

generate::Generated generate_from(const Arguments& arguments) {
  provider::Providers providers;
  use_catalog_files(providers, arguments);
  const std::string& path = arguments.from_state;
  if (path.empty()) return generate::from_types(providers, arguments.types, read_tag_flags(arguments.tags));
  if (path != "-") return generate::from_state(providers, read_file(path), "the state " + path);
  return generate::from_state(providers, {std::istreambuf_iterator<char>(std::cin), {}}, "the state on standard input");
}

// As HCL comments, so that standard error can be saved as a .tf file.
void print_handover(const generate::Generated& generated) {
  std::string text;
  for (const std::string& warning : generated.warnings) text += "# warning: " + replace_all(warning, "\n", " ") + "\n";
  text += "# Once the Stack is applied, put these in place of the resources' blocks, and apply with Terraform.\n";
  print_message(printable(text + generated.removed_blocks));
}

}  // namespace

Value read_tag_flags(const std::vector<std::string>& flags) {
  Value tags = Value::map();
  for (const std::string& flag : flags) {
    const std::size_t sign = flag.find('=');
    if (sign == 0 || sign == std::string::npos) {
      fail(ErrorKind::input, fmt::format("--tag takes KEY=VALUE, not \"{}\"", flag));
    }
    const std::string key = flag.substr(0, sign);
    const Value value = flag.substr(sign + 1);
    if (tags.contains(key) && tags[key] != value) {
      fail(ErrorKind::input, fmt::format("--tag gives {} two values", key), "an object must have all the tags given");
    }
    tags.set(key, value);
  }
  return tags;
}

int run_generate(const Arguments& arguments) {
  check_generate_flags(arguments);
  const generate::Generated generated = generate_from(arguments);
  const Value stack = Value::map({{"apiVersion", stack_api_version},
                                  {"kind", "Stack"},
                                  {"metadata", Value::map({{"name", arguments.stack}})},
                                  {"spec", generated.spec}});
  print_result(arguments.wants_json() ? to_pretty_json(stack) + "\n" : input::to_yaml(stack));
  if (!arguments.from_state.empty()) {
    print_handover(generated);
    return exit_success;
  }
  for (const std::string& warning : generated.warnings) print_warnings({{ErrorKind::terminal, warning}});
  return exit_success;
}

}  // namespace graft::cli
