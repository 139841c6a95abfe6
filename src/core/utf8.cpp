#include "core/utf8.h"

#include <array>

#include "core/text.h"

namespace graft {

bool is_utf8(std::string_view text) {
  while (const std::size_t length = utf8_length(text)) text.remove_prefix(length);
  return text.empty();
}

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> first_byte_marks = {0, 0xc0, 0xe0, 0xf0};
  std::size_t following = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(first_byte_marks[following] | code >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80 | (code >> (6 * following) & 0x3f));
}

}  // namespace graft
