#pragma once

#include <string>

#include "clients/plugin/schema.h"
#include "core/error.h"

namespace graft::provider {

// One value of `spec.targets`, checked and typed.
struct Target {
  std::string provider;
  std::string account;  // empty if any will do
  Value config;         // with the catalog's defaults, and without the default tags
  Value default_tags;   // graft sets these itself, as if each resource declared them
};

// The provider that serves `type` in that target: "google-beta" for a google type, if the target says so.
// Throws an input error if the target is for something else.
std::string provider_for(const std::string& type, const Value& target);

Target read_target(const Value& target, const plugin::ProviderSchema& schema, Diagnostics& diagnostics);

}  // namespace graft::provider
