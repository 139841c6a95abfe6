#pragma once

// Whether one part holds what another is called.

#include <string>

#include "core/value.h"

namespace graft::terraform {

// `attributes` are those of an object of that type. An ARN counts within a longer text too, such as a policy.
bool mentions(const Value& holder, const std::string& type, const Value& attributes);

}  // namespace graft::terraform
