#pragma once

#include <string_view>

namespace graft::kubernetes {

bool is_quantity(std::string_view text);
bool same_quantity(std::string_view left, std::string_view right);  // "1000m" and "1", "1Gi" and "1024Mi"

}  // namespace graft::kubernetes
