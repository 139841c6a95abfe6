#include "cli/var_files.h"

#include <filesystem>

#include "backends/terraform/hcl/values.h"
#include "core/files.h"
#include "core/text.h"
#include "input/unicode.h"
#include "input/yaml.h"

namespace graft::cli {
namespace {

Value parse_var_file(const input::Source& file) {
  constexpr std::size_t largest = 16 << 20;
  const std::uint32_t number = register_file(file.name);
  if (file.bytes.size() > largest) fail_at({number, 1, 1}, "a file of variables is larger than 16 MiB");
  std::string storage;
  const std::string_view text = input::decode_text(file.bytes, number, storage);
  const std::string extension = lower(std::filesystem::path(file.name).extension().string());
  const bool is_tfvars = (extension == ".tfvars" || extension == ".hcl") && !trim(text).starts_with('{');
  if (is_tfvars || terraform::hcl::begins_with_assignment(text)) {
    return terraform::hcl::parse_variables(text, file.name);
  }
  Value vars = input::parse_yaml(file.bytes, file.name);
  if (vars.is_null()) return Value::map();
  if (!vars.is_map()) {
    fail_at(vars.position(), fmt::format("a file of variables maps names to values, and this is {}", vars.kind_name()));
  }
  vars.erase("//");  // a comment in Terraform's JSON
  return vars;
}

}  // namespace

Arguments with_var_files_read(Arguments arguments) {
  for (const std::string& name : arguments.var_file_names) arguments.var_files.push_back({name, read_file(name)});
  for (const std::string& name : arguments.catalog_names) arguments.catalogs.push_back({name, read_file(name)});
  return arguments;
}

std::vector<Value> parse_var_files(const std::vector<input::Source>& files, Diagnostics& diagnostics) {
  std::vector<Value> maps;
  for (const input::Source& file : files) diagnostics.attempt({}, [&] { maps.push_back(parse_var_file(file)); });
  return maps;
}

}  // namespace graft::cli
