#include <algorithm>
#include <cctype>

#include "cli/commands.h"
#include "cli/ledger_access.h"
#include "cli/report_view.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::cli {
namespace {

bool is_hcl_name(const std::string& name) {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  return !name.empty() && std::all_of(name.begin(), name.end(), fits) && name[0] != '-' &&
         std::isdigit(static_cast<unsigned char>(name[0])) == 0;
}

// A program would take a mask for the value.
Value without_secrets(Value outputs) {
  std::erase_if(outputs.edit_members(), [](const Member& output) {
    if (!output.value.contains_sensitive()) return false;
    print_warnings(
        {{ErrorKind::terminal, fmt::format("{} is sensitive, and is left out", output.key), "give --show-secrets"}});
    return true;
  });
  return outputs;
}

// Terraform's `external` data source takes only strings. `jsondecode` gives the others back.
std::string to_external(Value outputs) {
  for (Member& output : outputs.edit_members()) {
    if (!output.value.is_string()) output.value = to_json(output.value);
  }
  return to_pretty_json(outputs) + "\n";
}

// JSON is HCL too, once the two openers of a template are doubled. They can stand only inside its strings.
std::string to_tfvars(const Value& outputs) {
  std::string text;
  for (const Member& output : outputs.members()) {
    if (!is_hcl_name(output.key)) {
      fail(ErrorKind::terminal, fmt::format("the output \"{}\" cannot name a Terraform variable", output.key));
    }
    text +=
        fmt::format("{} = {}\n", output.key, replace_all(replace_all(to_json(output.value), "${", "$${"), "%{", "%%{"));
  }
  return text;
}

Value without_marks(const Value& value) { return input::parse_json(to_json(value), "the outputs"); }

}  // namespace

int run_output(const Arguments& arguments) {
  Value outputs = read_existing_ledger(named_stack(arguments), arguments)->outputs();
  if (outputs.is_null()) outputs = Value::map();
  if (arguments.show_secrets) outputs = without_marks(outputs);
  if (arguments.wants_json()) {
    print_result(to_pretty_json(masked(outputs)) + "\n");
  } else if (arguments.output == "tfvars") {
    print_result(to_tfvars(without_secrets(outputs)));
  } else if (arguments.output == "external") {
    print_result(to_external(without_secrets(outputs)));
  } else {
    print_result(render_outputs(outputs, "", Painter(Stream::results)));
  }
  return exit_success;
}

}  // namespace graft::cli
