#pragma once

#include <string>
#include <vector>

#include "dialects/translate.h"
#include "input/sources.h"
#include "model/stack.h"

namespace graft::dialects {

struct LoadOptions {
  std::string stack;              // overrides a Stack's name; loose manifests need it
  std::vector<std::string> vars;  // NAME=VALUE
  bool only_checks = false;       // the stack will not be run, so it needs no name
  Context context;
  std::vector<std::string> lifecycle;  // KEY=VALUE
  std::vector<Value> var_files;        // each a map; later ones, and then `vars`, override
};

// One stack from a Stack document, from loose manifests, or from both.
Stack load_stack(const std::vector<input::Source>& sources, const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace graft::dialects
