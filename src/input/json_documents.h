#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft::input {

// Reads JSON values that follow one another, with positions. Throws where the text stops being JSON.
// libyaml reads most JSON, but not surrogate escapes, long keys, or the streams that jq prints.
std::vector<Value> read_json_documents(std::string_view text, std::uint32_t file, Diagnostics& diagnostics);

}  // namespace graft::input
