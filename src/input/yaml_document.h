#pragma once

#include <string_view>

#include "core/error.h"
#include "core/value.h"

namespace graft::input {

// Reads the one YAML document that `text` holds, which begins at `start`. Throws a fault that ends the reading.
Value read_yaml_document(std::string_view text, Position start, Diagnostics& diagnostics);

}  // namespace graft::input
