#pragma once

#include <optional>

#include "dialects/ack/neighbours.h"
#include "model/stack.h"

namespace graft::dialects::ack {

// One key of a ConfigMap or a Secret. Nothing while too little is known to name it.
std::optional<Expansion> expand_field_export(const Value& manifest, const Value& lifecycle,
                                             const Neighbours& neighbours);

}  // namespace graft::dialects::ack
