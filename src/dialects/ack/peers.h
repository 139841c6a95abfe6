#pragma once

// Security group rules whose peer is a security group.

#include <string>
#include <vector>

#include "dialects/ack/neighbours.h"
#include "model/stack.h"

namespace graft::dialects::ack {

struct OwnGroup {
  const Value& manifest;
  Value id;  // if it is known before the group is looked for
  Value account;
};

// Turns each block's `peer` into the provider's `self` or `security_groups`.
Value resolve_peers(const Value& blocks, const OwnGroup& own, const std::string& path, const Neighbours& neighbours);

// Takes the rules whose peer comes later out of a group's fields. Returns them as resources of their own, for the
// group with that id.
std::vector<Resource> take_late_rules(Value& fields, const Value& group_id);

}  // namespace graft::dialects::ack
