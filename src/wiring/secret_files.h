#pragma once

#include <string>
#include <string_view>

namespace graft::wiring {

// `place` is a path, which only its owner will be able to read, or s3://BUCKET/KEY.
void write_secret_file(const std::string& place, std::string_view bytes);
std::string read_secret_file(const std::string& place);

}  // namespace graft::wiring
