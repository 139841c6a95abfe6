#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/position.h"

namespace graft::input {

// A file's text as UTF-8, with no byte order mark and no CR. It is a view of `bytes`, or of `storage` if it had to
// change. Throws an input error at the first byte that is neither UTF-8 nor marked UTF-16.
std::string_view decode_text(std::string_view bytes, std::uint32_t file, std::string& storage);

// The position that follows `text`, which begins at `start`.
Position position_after(std::string_view text, Position start);

}  // namespace graft::input
