#include <algorithm>
#include <set>

#include "backends/provider/derived.h"
#include "backends/provider/lookup.h"
#include "backends/provider/providers.h"
#include "cli/catalog_files.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/json_writer.h"
#include "core/text.h"

namespace graft::cli {
namespace {

// How far its ways can be trusted.
std::string_view basis_of(const provider::ResourceType& type) {
  if (provider::has_passed_sweep(type.name())) return "tried";
  return type.catalogued() ? "catalogued" : "derived";
}

Value row_of_type(const provider::ResourceType& type) {
  const provider::Names ways = provider::ways_to_find(type);
  return Value::map({{"type", type.name()},
                     {"found_by", Value::strings(ways)},
                     {"basis", ways.empty() ? Value() : Value(basis_of(type))},
                     {"marker", type.can_be_found_by_tags()},
                     {"holds_data", type.holds_data()}});
}

std::string render_types(const Value& rows) {
  std::size_t widest = 0;
  for (const Value& row : rows.items()) widest = std::max(widest, row["type"].str().size());
  const auto line = [&](std::string_view type, std::string_view basis, std::string_view data, std::string_view ways) {
    return fmt::format("{:<{}}  {:<10}  {:<4}  {}\n", type, widest, basis, data, ways);
  };
  std::string text = line("TYPE", "BASIS", "DATA", "FOUND BY");
  for (const Value& row : rows.items()) {
    const std::string ways = join(provider::read_names(row["found_by"]), ", ");
    const std::string_view otherwise = row["marker"].is_true() ? "(its marker only)" : "(the ledger only)";
    text += line(row["type"].str(), row["basis"].str(), row["holds_data"].is_true() ? "yes" : "",
                 ways.empty() ? otherwise : ways);
  }
  return printable(text);
}

}  // namespace

int run_types(const Arguments& arguments) {
  std::set<std::string> names;
  if (arguments.provider.empty()) {
    for (const plugin::Installed& each : plugin::installed_providers(process::current_environment())) {
      names.insert(each.name);
    }
  } else {
    names.insert(arguments.provider);
  }
  if (names.empty()) fail(ErrorKind::input, "no provider is installed", "`graft providers install aws` installs one");
  provider::Providers providers;
  use_catalog_files(providers, arguments);
  std::set<std::string> seen;  // google-beta has google's types
  Value rows = Value::list();
  for (const std::string& name : names) {
    const Value target = Value::map({{"provider", name}});
    for (const std::string& type : providers.types_of(name)) {
      if (seen.insert(type).second) rows.push_back(row_of_type(providers.type(type, target)));
    }
  }
  print_result(arguments.wants_json() ? to_pretty_json(rows) + "\n" : render_types(rows));
  return exit_success;
}

}  // namespace graft::cli
