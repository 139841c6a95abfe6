#pragma once

#include <vector>

#include "model/stack.h"

namespace graft::dialects::crossplane {

// Security groups may name one another in their rules, and then neither can be made first. So each rule of a community
// group that refers to another group becomes a manifest of its own, which comes after both. That is done whether or
// not there is a circle, so that a rule does not change hands when another one closes or opens it.
std::vector<Resource> take_peer_rules(Resource& group, const Graph& graph);

}  // namespace graft::dialects::crossplane
