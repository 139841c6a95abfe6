#include "clients/plugin/installer.h"

#include <algorithm>

#include "clients/plugin/constraint.h"
#include "core/error.h"
#include "core/files.h"
#include "core/json_writer.h"
#include "core/text.h"

namespace graft::plugin {
namespace {

namespace fs = std::filesystem;

bool is_made_of(const std::string& text, std::string_view punctuation) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || punctuation.find(letter) != std::string_view::npos;
  });
}

// A module that needs this provider and does nothing else.
Value requiring_module(const std::string& request) {
  const std::size_t at = request.find('@');
  const std::string source = request.substr(0, at);
  const std::string version = at == std::string::npos ? "" : request.substr(at + 1);
  if (!is_made_of(source, "-./:") || (at != std::string::npos && !Constraint::parse(version))) {
    fail(ErrorKind::input, fmt::format("\"{}\" does not name a provider", request),
         "write NAME, NAMESPACE/NAME, NAME@VERSION or NAME@CONSTRAINT");
  }
  Value wanted = Value::map({{"source", source.find('/') == std::string::npos ? "hashicorp/" + source : source}});
  // "6.46" is the newest 6.46.x.
  const bool is_whole = !is_made_of(version, ".") || std::count(version.begin(), version.end(), '.') >= 2;
  if (!version.empty()) wanted.set("version", is_whole ? version : fmt::format("~> {}.0", version));
  return Value::map({{"terraform", Value::map({{"required_providers", Value::map({{"wanted", wanted}})}})}});
}

// `providers mirror` always asks the origin registry, which someone who has configured a mirror may not reach.
bool has_own_mirror(const process::Environment& environment) {
  const fs::path home = variable_in(environment, "HOME");
  const fs::path named = variable_in(environment, "TF_CLI_CONFIG_FILE");
  const std::vector<fs::path> usual{home / ".tofurc", home / ".terraformrc", home / ".config/opentofu/tofurc"};
  for (const fs::path& file : named.empty() ? usual : std::vector{named}) {
    if (const auto text = read_file_if_present(file)) return text->find("provider_installation") != std::string::npos;
  }
  return false;
}

void run_installer(process::Command command, std::vector<std::string> arguments) {
  command.arguments = std::move(arguments);
  const process::Outcome outcome = process::run(command);
  if (outcome.code != 0) fail(ErrorKind::terminal, fmt::format("{} failed: {}", command.program, trim(outcome.errors)));
}

// The package is complete before it gets its name, so an interrupted install leaves no half provider.
Installed move_in(Installed fetched, const fs::path& staging, const fs::path& folder) {
  const fs::path target = folder / fetched.source / fetched.version / platform();
  try {
    fs::copy(fs::canonical(fetched.binary.parent_path()), staging, fs::copy_options::recursive);
    fs::create_directories(target.parent_path());
    fs::remove_all(target);
    fs::rename(staging, target);
  } catch (const fs::filesystem_error& error) {
    fail(ErrorKind::terminal, fmt::format("cannot install into {}: {}", target.string(), error.code().message()));
  }
  fetched.binary = target / fetched.binary.filename();
  return fetched;
}

}  // namespace

Installed install_provider(const std::string& request, const process::Environment& environment) {
  const Value module = requiring_module(request);
  std::optional<fs::path> program = process::find_program("tofu", environment);
  if (!program) program = process::find_program("terraform", environment);
  if (!program) {
    fail(ErrorKind::terminal, "neither tofu nor terraform is in PATH",
         "install OpenTofu, or unpack the provider into a folder of GRAFT_PROVIDER_PATH");
  }
  const fs::path folder = install_folder(environment);
  make_private_folders(folder);
  const ScratchFolder work(folder.parent_path());
  write_private_file(work.path() / "main.tf.json", to_json(module), Durability::cache);
  process::Command command{.program = *program, .environment = environment, .folder = work.path()};
  command.environment.erase("TF_DATA_DIR");

  // The mirror holds zip files, which `init` unpacks.
  std::vector<std::string> init{"init", "-no-color", "-input=false", "-backend=false"};
  if (!has_own_mirror(environment)) {
    run_installer(command, {"providers", "mirror", "-no-color", "-platform=" + platform(), "mirror"});
    init.emplace_back("-plugin-dir=mirror");
  }
  run_installer(command, init);
  const std::vector<Installed> fetched = providers_in(work.path() / ".terraform/providers");
  if (fetched.empty()) fail(ErrorKind::terminal, fmt::format("{} installed no provider", command.program));
  return move_in(fetched.front(), work.path() / "package", folder);
}

}  // namespace graft::plugin
