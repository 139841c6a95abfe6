#pragma once

#include <optional>

#include "dialects/ack/neighbours.h"
#include "model/stack.h"

namespace graft::dialects::ack {

// The resources that a manifest of one of ACK's kinds stands for. Its value is the manifest with a status.
std::optional<Expansion> expand_manifest(const Value& manifest, const Value& lifecycle, const Value& target,
                                         const Neighbours& neighbours);

// The rules of a security group that its own expansion leaves out, because their peers come later.
std::optional<Expansion> expand_late_rules(const Value& manifest, const Value& lifecycle, const Value& target,
                                           const Neighbours& neighbours);

}  // namespace graft::dialects::ack
