#pragma once

// ACK's kinds as objects of a cluster, each of which is a stack of its own.

#include <vector>

#include "dialects/translate.h"
#include "model/stack.h"

namespace graft::dialects::ack {

std::vector<Value> crds();  // FieldExport's too

// The id in a status that ACK's own controller wrote, before graft served the kind. It tells which object is meant, so
// it stays in the status under this key. Null if there is none.
inline constexpr const char* inherited_key = "inheritedID";
Value inherited_id(const Value& object);

// Its outputs are `status`, and `awaits` if a security group is made ahead of the peer with that label.
// Throws a transient error while something that it names is missing or not ready.
Stack object_stack(const Value& object, const Context& context);

}  // namespace graft::dialects::ack
