#pragma once

// The Secrets around a managed resource, as resources of its expansion.

#include <functional>
#include <string>

#include "dialects/crossplane/fields.h"
#include "model/stack.h"

namespace graft::dialects::crossplane {

inline constexpr std::string_view object_part = "object";  // the cloud resource's id in the expansion

// Where a manifest's Secrets are.
struct SecretPlace {
  Value space;         // for a reference that names none
  bool confined;       // a reference may name no other
  std::string target;  // a key of the expansion's targets
};

// The `{name, namespace}` of the Secret that a reference means. Throws input errors.
Value secret_metadata(const Value& reference, const std::string& path, const SecretPlace& place);

// Adds a resource for each Secret that the fields read, and gives `body` with expressions that read them.
cel::Template read_secrets_into(const Value& body, const std::vector<SecretUse>& uses, const SecretPlace& place,
                                bool may_generate, Graph& graph);

using DetailsOf = std::function<Value(const Value& object)>;  // see connection_details

// The resource that writes the object's connection details to a Secret.
Resource connection_secret(DetailsOf details_of, const Value& reference, const SecretPlace& place, bool paused);

}  // namespace graft::dialects::crossplane
