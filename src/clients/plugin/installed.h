#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "clients/process/process.h"

namespace graft::plugin {

// A provider's binary, in Terraform's unpacked layout: HOST/NAMESPACE/NAME/VERSION/OS_ARCH/terraform-provider-NAME*.
struct Installed {
  std::string name;
  std::string source;  // HOST/NAMESPACE/NAME
  std::string version;
  std::filesystem::path binary;
};

std::string platform();                                                                     // "linux_amd64"
std::string variable_in(const process::Environment& environment, const std::string& name);  // empty if it is not set

std::vector<Installed> providers_in(const std::filesystem::path& folder);  // the newest first

// Where `graft providers install` puts providers.
std::filesystem::path install_folder(const process::Environment& environment);

// Where tofu keeps the providers that it downloads for modules.
std::filesystem::path module_providers_folder();

// By name. Of several with one name, the one that graft uses comes first: from the earliest folder, then the newest.
std::vector<Installed> installed_providers(const process::Environment& environment);

// Throws an input error that says how to install it.
Installed find_provider(const std::string& name, const process::Environment& environment);

}  // namespace graft::plugin
