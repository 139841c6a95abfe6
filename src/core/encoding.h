#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace graft {

std::string base64_encode(std::string_view bytes);
std::optional<std::string> base64_decode(std::string_view text);  // line breaks and missing padding are accepted
std::string hex_encode(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);
std::string random_hex(std::size_t digits);  // from the system's secure source

}  // namespace graft
