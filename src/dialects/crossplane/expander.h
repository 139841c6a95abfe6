#pragma once

#include <memory>
#include <optional>

#include "dialects/crossplane/references.h"
#include "model/stack.h"

namespace graft::dialects::crossplane {

void check_managed_keys(const Kind& kind, const Value& manifest, Diagnostics& diagnostics);
bool is_outline_known(const Value& manifest);  // what decides which parts there are, and what graft may do to them

// A target is for a cluster or for a cloud, and the parts of the other sort get the defaults.
Value cluster_target(const Expander::Input& input);
Value cloud_target(const Expander::Input& input, const std::optional<Value>& named);

// `target` is the one that `providerConfigRef` names, if it is not of the resource's own graph.
std::shared_ptr<const Expander> make_managed_expander(std::shared_ptr<const Kind> kind,
                                                      std::shared_ptr<const Peers> peers, std::optional<Value> target);

}  // namespace graft::dialects::crossplane
