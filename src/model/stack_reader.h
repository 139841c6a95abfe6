#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"
#include "model/stack.h"

namespace graft {

inline constexpr std::string_view stack_api_version = "graft.dev/v1alpha1";

bool is_stack_document(const Value& document);

// Checks the shape of a Stack document and compiles its expressions. References are checked by the engine.
Stack read_stack(const Value& document, const std::string& folder, Diagnostics& diagnostics);

// One item of `spec.resources`.
Resource read_resource(const Value& item, const std::string& folder, Diagnostics& diagnostics);

// A manifest with no expressions, as a resource. Its lifecycle annotations move into Resource::lifecycle.
Resource read_manifest(std::string id, Value manifest, const std::string& folder);

// A stack's name becomes part of file names, Secret names and field managers, so it is a DNS subdomain.
void check_stack_name(std::string_view name, Position position, Diagnostics& diagnostics);

}  // namespace graft
