#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "clients/kube/client.h"
#include "clients/process/process.h"
#include "core/error.h"
#include "core/value.h"

namespace graft::terraform {

// What it takes to reach a state, other than its location.
struct StateAccess {
  Value target;
  std::filesystem::path folder;  // relative paths start here
  process::Environment environment;
  std::function<kube::Client()> cluster;
};

// `location` is what stands under `terraformState`. Unknown parts pass.
void check_location(const Value& location, Position position, Diagnostics& diagnostics);
std::string describe_location(const Value& location);  // "Terraform state s3://states/net.tfstate"

// The state's text, or nothing if there is none. It neither writes nor locks.
std::optional<std::string> fetch_state(const Value& location, const StateAccess& access);

}  // namespace graft::terraform
