#pragma once

#include <optional>
#include <string>

#include "core/clock.h"

namespace graft::kube {

using Timestamp = WallTime;

std::optional<Timestamp> parse_timestamp(const std::string& text);  // RFC 3339, to the second
std::string micro_timestamp(Timestamp time);                        // as a Lease holds it

}  // namespace graft::kube
