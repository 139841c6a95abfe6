#pragma once

#include <string>
#include <string_view>

namespace graft {

bool is_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t code);

}  // namespace graft
