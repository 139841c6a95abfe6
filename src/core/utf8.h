#pragma once

#include <string>
#include <string_view>

namespace graft {

inline bool begins_character(char byte) { return (byte & 0xc0) != 0x80; }
bool is_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t code);

}  // namespace graft
