#include "input/unicode.h"

#include <simdjson.h>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"

namespace graft::input {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

std::string from_utf16(std::string_view bytes, Position start) {
  const std::size_t high = bytes[0] == '\xfe' ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[at + high]) << 8 | static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if ((code & 0xfc00) == 0xd800 && (unit_at(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(at) & 0x3ff);
    } else if (code == 0 || (code & 0xf800) == 0xd800) {
      fail_at(position_after(text, start), "the file is marked as UTF-16, but this character is not",
              "save the file as UTF-8");
    }
    append_utf8(text, code);
  }
  return text;
}

void require_utf8(std::string_view text, Position start) {
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    fail_at(position_after(text.substr(0, zero), start),
            "the file holds a zero byte: it is binary, or UTF-16 without a byte order mark", "save the file as UTF-8");
  }
  if (simdjson::validate_utf8(text)) return;
  std::size_t valid = 0;
  while (const std::size_t length = utf8_length(text.substr(valid))) valid += length;
  fail_at(position_after(text.substr(0, valid), start), "this byte is not UTF-8",
          "the file may be in Latin-1 or Windows-1252; save it as UTF-8");
}

}  // namespace

std::string_view decode_text(std::string_view bytes, std::uint32_t file, std::string& storage) {
  const Position start{file, 1, 1};
  std::string_view text = bytes;
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) text = storage = from_utf16(bytes, start);
  if (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
  if (text.find('\r') != std::string_view::npos) {
    text = storage = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  }
  require_utf8(text, start);
  // Files joined with cat keep their marks.
  const std::string inner_mark = fmt::format("\n{}", utf8_mark);
  if (text.find(utf8_mark) != std::string_view::npos) text = storage = replace_all(text, inner_mark, "\n");
  return text;
}

Position position_after(std::string_view text, Position start) {
  for (const char byte : text) {
    if (byte == '\n') {
      ++start.line;
      start.column = 1;
    } else if (begins_character(byte)) {
      ++start.column;
    }
  }
  return start;
}

}  // namespace graft::input
