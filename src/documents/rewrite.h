#pragma once

// A text that reads as `wanted`, and in which all that is unchanged stands as it did: layout, order and comments.
// Where that cannot be done, as with YAML's anchors, it is written anew.

#include <string>

#include "core/value.h"

namespace graft::documents {

// `tree` is what `text` reads as.
std::string rewrite_json(const std::string& text, const Value& tree, const Value& wanted);
std::string rewrite_yaml(const std::string& text, const Value& tree, const Value& wanted);

}  // namespace graft::documents
