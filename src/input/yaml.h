#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft::input {

// Reads YAML or JSON that a person wrote, with positions and spellings. Empty documents are left out.
std::vector<Value> parse_documents(std::string_view bytes, std::string_view file_name, Diagnostics& diagnostics);

// The same for text that holds one document; null if it holds none. Throws its faults.
Value parse_yaml(std::string_view bytes, std::string_view file_name = "<text>");

// What an unquoted scalar means by Kubernetes' rules, with its spelling.
Value parse_plain_scalar(std::string_view text);

// One document that reads back as `value`. Keys such as apiVersion, kind, id and name come first.
std::string to_yaml(const Value& value);

}  // namespace graft::input
