#pragma once

// provider-terraform's Workspace: a managed resource whose object is a module.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dialects/crossplane/references.h"
#include "model/stack.h"

namespace graft::dialects::crossplane {

bool is_workspace(const Value& manifest);
bool configures_workspaces(const Value& manifest);  // it is that provider's ProviderConfig
std::shared_ptr<const Kind> workspace_kind(const Value& manifest);

// One key of a ConfigMap or a Secret.
struct KeyReference {
  std::string kind;
  std::string field;  // the reference's name in the manifest
  Value reference;
};

std::vector<KeyReference> keys_read_by(const Value& workspace);

// As make_managed_expander.
std::shared_ptr<const Expander> make_workspace_expander(std::shared_ptr<const Kind> kind,
                                                        std::shared_ptr<const Peers> peers,
                                                        std::optional<Value> target);

}  // namespace graft::dialects::crossplane
