#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace graft::kube {

using Timestamp = std::chrono::system_clock::time_point;

std::optional<Timestamp> parse_timestamp(const std::string& text);  // RFC 3339, to the second
std::string micro_timestamp(Timestamp time);                        // as a Lease holds it

}  // namespace graft::kube
