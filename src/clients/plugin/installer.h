#pragma once

#include <string>

#include "clients/plugin/installed.h"

namespace graft::plugin {

// Installs [[HOST/]NAMESPACE/]NAME[@VERSION] into install_folder(). OpenTofu, else Terraform, fetches the package and
// checks its signature.
Installed install_provider(const std::string& request, const process::Environment& environment);

}  // namespace graft::plugin
