#pragma once

#include <string>

#include "backends/terraform/module/configuration.h"

namespace graft::terraform {

// Whether an argument of that resource rests on variables and constants alone, so that every plan knows its value.
// If a plan still shows it as unknown, it came out null, and the provider will choose it.
bool is_foreseeable(const Configuration& configuration, const Address& address, const std::string& argument);

}  // namespace graft::terraform
