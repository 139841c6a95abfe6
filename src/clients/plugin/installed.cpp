#include "clients/plugin/installed.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace graft::plugin {
namespace {

namespace fs = std::filesystem;

fs::path data_home(const process::Environment& environment) {
  const std::string named = variable_in(environment, "XDG_DATA_HOME");
  return named.empty() ? fs::path(variable_in(environment, "HOME")) / ".local/share" : fs::path(named);
}

std::vector<fs::path> search_folders(const process::Environment& environment) {
  std::vector<fs::path> folders;
  for (const std::string& folder : split(variable_in(environment, "GRAFT_PROVIDER_PATH"), ':'))
    folders.emplace_back(folder);
  const fs::path home = variable_in(environment, "HOME");
  folders.insert(folders.end(), {install_folder(environment), "terraform.d/plugins", ".terraform/providers",
                                 home / ".terraform.d/plugins", variable_in(environment, "TF_PLUGIN_CACHE_DIR"),
                                 home / ".terraform.d/plugin-cache"});
  const std::string shared = variable_in(environment, "XDG_DATA_DIRS");
  std::vector<std::string> data = split(shared.empty() ? "/usr/local/share:/usr/share" : shared, ':');
  data.insert(data.begin(), data_home(environment));
  for (const std::string& folder : data) {
    folders.insert(folders.end(), {fs::path(folder) / "opentofu/plugins", fs::path(folder) / "terraform/plugins"});
  }
  folders.push_back(module_providers_folder());
  return folders;
}

std::vector<fs::path> children_of(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    children.push_back(entry->path());
  }
  std::sort(children.begin(), children.end());
  return children;
}

void add_versions(const fs::path& package, const std::string& source, std::vector<Installed>& found) {
  const std::string name = package.filename();
  for (const fs::path& version : children_of(package)) {
    for (const fs::path& file : children_of(version / platform())) {
      if (!file.filename().string().starts_with("terraform-provider-" + name)) continue;
      if (::access(file.c_str(), X_OK) == 0) found.push_back({name, source, version.filename(), fs::absolute(file)});
    }
  }
}

}  // namespace

std::string variable_in(const process::Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

std::vector<Installed> providers_in(const fs::path& folder) {
  std::vector<Installed> found;
  for (const fs::path& host : children_of(folder)) {
    for (const fs::path& owner : children_of(host)) {
      for (const fs::path& package : children_of(owner)) {
        add_versions(package, host.filename() / owner.filename() / package.filename(), found);
      }
    }
  }
  std::stable_sort(found.begin(), found.end(), [](const Installed& left, const Installed& right) {
    return ::strverscmp(left.version.c_str(), right.version.c_str()) > 0;
  });
  return found;
}

std::string platform() {
#if defined(__aarch64__)
  return "linux_arm64";
#else
  return "linux_amd64";
#endif
}

fs::path install_folder(const process::Environment& environment) { return data_home(environment) / "graft/providers"; }

fs::path module_providers_folder() { return fs::absolute(cache_folder() / "plugins"); }

std::vector<Installed> installed_providers(const process::Environment& environment) {
  std::vector<Installed> all;
  for (const fs::path& folder : search_folders(environment)) {
    for (Installed& provider : providers_in(folder)) all.push_back(std::move(provider));
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Installed& left, const Installed& right) { return left.name < right.name; });
  return all;
}

Installed find_provider(const std::string& name, const process::Environment& environment) {
  std::vector<std::string> names;
  for (Installed& provider : installed_providers(environment)) {
    if (provider.name == name) return std::move(provider);
    names.push_back(provider.name);
  }
  const std::string nearest = suggest(name, names);
  fail(ErrorKind::input, fmt::format("the provider \"{}\" is not installed", name),
       fmt::format("{}run `graft providers install {}`, or name its folder in GRAFT_PROVIDER_PATH",
                   nearest.empty() ? "" : nearest + " If not, ", name));
}

}  // namespace graft::plugin
