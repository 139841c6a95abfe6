#pragma once

// The files that graft adds to its copy of a module. They import what exists, configure the providers from the target,
// and lay each part's live values under the module's own arguments.

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "backends/terraform/module/configuration.h"
#include "backends/terraform/module/memo.h"

namespace graft::terraform {

using Overlay = std::map<std::filesystem::path, std::string>;

// By address, the paths that one plan must not change. tofu can ignore a path only for all of a block's instances.
using Freezes = std::map<std::string, std::set<std::string>>;

struct OverlayWishes {
  const ModuleMemo& memo;
  const Value& target;
  Freezes freezes;
  bool imports = true;
  bool reports_providers = false;
};

Overlay make_overlay(const Configuration& configuration, const OverlayWishes& wishes);

// The settings of a provider configuration, given those of the module's own block. The target's win, except over what
// an aliased block sets itself, such as its second region.
Value provider_settings(const std::string& name, const Value& own, const Value& target);

}  // namespace graft::terraform
