#pragma once

// Digests as bytes, to compare with those that a cloud reports.

#include <string>
#include <string_view>

namespace graft {

std::string md5_of(std::string_view bytes);
std::string sha256_of(std::string_view bytes);

}  // namespace graft
