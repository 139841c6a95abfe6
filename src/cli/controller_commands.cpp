// install and controller.

#include <csignal>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "controller/controller.h"
#include "controller/install.h"
#include "core/text.h"
#include "input/yaml.h"

namespace graft::cli {
namespace {

std::atomic<bool> controller_must_stop = false;

void check_dns_label(std::string_view flag, const std::string& text, std::size_t longest) {
  if (!text.empty() && text.size() <= longest && text.front() != '-' && text.back() != '-' &&
      text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos) {
    return;
  }
  fail(ErrorKind::input, fmt::format("{} cannot be \"{}\"", flag, text),
       fmt::format("use up to {} lower-case letters and digits, with - between them", longest));
}

controller::Settings controller_settings(const Arguments& arguments) {
  constexpr std::size_t longest_namespace = 63;
  constexpr std::size_t longest_shard = 40;
  const std::optional<Duration> interval = parse_duration(arguments.interval);
  if (!interval || *interval < std::chrono::seconds(1)) {
    fail(ErrorKind::input, fmt::format("--interval cannot be \"{}\"", arguments.interval),
         "give a second or more, with its unit, such as 90s or 10m");
  }
  controller::Settings settings{.services = split(arguments.serve, ','),
                                .trusted_namespaces = split(arguments.trusted_namespaces, ','),
                                .shard = arguments.shard,
                                .interval = *interval,
                                .listen = arguments.listen,
                                .kubeconfig = arguments.kubeconfig,
                                .context = arguments.context};
  for (const std::string& space : settings.trusted_namespaces) {
    check_dns_label("--trusted-namespaces", space, longest_namespace);
  }
  if (!settings.shard.empty()) check_dns_label("--shard", settings.shard, longest_shard);
  return settings;
}

}  // namespace

int run_install(const Arguments& arguments) {
  const std::string image = arguments.image.empty() ? "graft:" + arguments.version : arguments.image;
  std::vector<std::string> documents;
  for (const Value& document : controller::installation(controller_settings(arguments), image)) {
    documents.push_back(input::to_yaml(document));
  }
  print_result(join(documents, "---\n"));
  return exit_success;
}

int run_controller(const Arguments& arguments) {
  const controller::Settings settings = controller_settings(arguments);
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { controller_must_stop = true; });
  controller::run(settings, controller_must_stop);
  return exit_success;
}

}  // namespace graft::cli
