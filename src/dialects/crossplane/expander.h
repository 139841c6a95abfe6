#pragma once

#include <memory>
#include <optional>

#include "dialects/crossplane/references.h"
#include "model/stack.h"

namespace graft::dialects::crossplane {

// `target` is the one that `providerConfigRef` names, if it is not of the resource's own graph.
std::shared_ptr<const Expander> make_managed_expander(std::shared_ptr<const Kind> kind,
                                                      std::shared_ptr<const Peers> peers, std::optional<Value> target);

}  // namespace graft::dialects::crossplane
