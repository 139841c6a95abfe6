#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft {

std::string join(const std::vector<std::string>& parts, std::string_view separator);
// "a, b, c and 4 more"
std::string join_some(const std::vector<std::string>& parts, std::size_t most);
std::vector<std::string> split(std::string_view text, char separator);  // empty text has no parts
std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// `did you mean "NAME"?` for the nearest candidate, or nothing if none is near.
std::string suggest(std::string_view word, const std::vector<std::string>& candidates);

// The number of bytes in the UTF-8 character that `text` begins with; 0 if it is malformed.
std::size_t utf8_length(std::string_view text);
bool is_c1_control(std::string_view text);
// Text that is safe on a terminal: control codes other than the line feed, and malformed bytes, are spelt out.
std::string printable(std::string_view text);

}  // namespace graft
