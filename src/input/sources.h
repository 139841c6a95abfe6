#pragma once

#include <string>
#include <vector>

#include "core/error.h"

namespace graft::input {

struct Source {
  std::string name;  // as positions show it
  std::string bytes;
};

// The files that `-f` names: files, folders (recursively, in name order), and `-` for standard input.
std::vector<Source> read_sources(const std::vector<std::string>& paths, Diagnostics& diagnostics);

}  // namespace graft::input
