#pragma once

// What is a field to ACK and a resource of its own to the provider: a bucket's policy, a VPC's second CIDR.

#include <optional>
#include <string>

#include "dialects/ack/kinds.h"
#include "model/stack.h"

namespace graft::dialects::ack {

inline constexpr std::string_view object_id = "object";  // of the main resource in a manifest's expansion

Resource cloud_resource(std::string id, std::string type, const Value& fields, const Value& find = {});

// Takes the parts out of `fields`. Returns a resource that makes them once the object is there, if there are any.
std::optional<Resource> take_parts(const Kind& kind, Value& fields, const Value& owner_lifecycle);

// For a part that ties the object to something else. `live_tags` may hold break-glass keys.
Value tie_lifecycle(const Value& owner_lifecycle, const Value& live_tags);

}  // namespace graft::dialects::ack
