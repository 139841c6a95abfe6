#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace graft {

// Both give nothing for content of 2 GiB or more; gunzip also for bytes that are cut off or damaged.
std::optional<std::string> gzip(std::string_view content);
std::optional<std::string> gunzip(std::string_view bytes);

}  // namespace graft
