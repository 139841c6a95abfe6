#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "model/stack.h"

namespace graft::dialects {

// Adds a document to `manifests`, or if it is a List, its items.
void add_manifests(Value document, std::vector<Value>& manifests);

// Set for a hook that Helm or Argo CD runs only for a test, a delete, a rollback or a failure.
std::optional<std::string> why_not_applied(const Value& manifest);

// A manifest as a resource with the id KIND[.GROUP]/[NAMESPACE/]NAME, less what a server set in it.
// Throws if it is no manifest.
Resource loose_resource(Value manifest, const std::string& folder);

}  // namespace graft::dialects
