#include <algorithm>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "clients/plugin/installer.h"
#include "core/json_writer.h"

namespace graft::cli {
namespace {

void print_providers(const std::vector<plugin::Installed>& providers, const Arguments& arguments) {
  const Painter paint(Stream::results);
  std::size_t widest = 0;
  for (const plugin::Installed& provider : providers) widest = std::max(widest, provider.name.size());
  Value rows = Value::list();
  std::string text;
  std::string previous;
  for (const plugin::Installed& provider : providers) {
    const bool used = std::exchange(previous, provider.name) != provider.name;
    rows.push_back(Value::map({{"name", provider.name},
                               {"version", provider.version},
                               {"source", provider.source},
                               {"path", provider.binary.string()},
                               {"used", used}}));
    text += paint(used ? Colour::plain : Colour::faint,
                  fmt::format("{:<{}}  {:<8}  {}{}", provider.name, widest, provider.version, provider.binary.string(),
                              used ? "" : " (not used)")) +
            "\n";
  }
  print_result(arguments.wants_json() ? to_pretty_json(rows) + "\n" : text);
}

}  // namespace

int run_providers(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.words;
  const process::Environment environment = process::current_environment();
  if (words == std::vector<std::string>{"list"}) {
    const std::vector<plugin::Installed> providers = plugin::installed_providers(environment);
    if (providers.empty()) print_message("No provider is installed. `graft providers install aws` installs one.\n");
    print_providers(providers, arguments);
    return exit_success;
  }
  if (words.size() < 2 || words.front() != "install") {
    fail(ErrorKind::input, "providers takes `list`, or `install` and a name", "graft providers install aws@6.46");
  }
  std::vector<plugin::Installed> installed;
  for (std::size_t index = 1; index < words.size(); ++index) {
    print_message(Painter(Stream::messages)(fmt::format("Installing {}\n", words[index])));
    installed.push_back(plugin::install_provider(words[index], environment));
    const plugin::Installed used = plugin::find_provider(installed.back().name, environment);
    if (used.version == installed.back().version) continue;
    print_warnings({{ErrorKind::terminal, fmt::format("graft goes on using {}", used.binary.string()),
                     "pin the new one in spec.providers, or name its folder first in GRAFT_PROVIDER_PATH"}});
  }
  print_providers(installed, arguments);
  return exit_success;
}

}  // namespace graft::cli
