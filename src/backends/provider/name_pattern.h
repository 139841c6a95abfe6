#pragma once

#include <optional>
#include <string>

#include "backends/provider/resource_type.h"

namespace graft::provider {

// The names that an object may have, where each create makes up another.
struct NamePattern {
  std::string field;
  std::string regex;
  std::string prefix_field;  // the declared field that it follows from, if it does

  bool fits(const std::string& name) const;
  Names names_in(const std::string& text) const;  // a list may give a name within an ARN or a document
};

std::string as_regex(const std::string& text);

// The field whose value the provider makes up from this one: "name" for "name_prefix". Empty for any other.
std::string field_made_from(const ResourceType& type, const std::string& prefix_field);
// For a declaration that has a prefix, and no name.
std::optional<NamePattern> prefix_pattern(const ResourceType& type, const Value& fields);
// Whether the provider made the object's name from another prefix than the declared one.
bool has_another_prefix(const ResourceType& type, const Value& fields, const Value& state);

}  // namespace graft::provider
