#pragma once

#include <string_view>
#include <vector>

#include "core/value.h"

namespace graft::catalog {

// A file of the repository's catalog/ folder, which is built into the binary.
struct File {
  std::string_view name;  // relative to catalog/
  std::string_view text;
};

std::vector<File> files();

// The top-level maps of the files whose names begin with `prefix`, as one map. Each call parses them anew.
Value load(std::string_view prefix);

}  // namespace graft::catalog
