#pragma once

#include <string>
#include <vector>

#include "cli/arguments.h"
#include "input/sources.h"
#include "model/stack.h"
#include "wiring/toolkit.h"

namespace graft::cli {

// The files that -f names. Throws if there are none, or if one cannot be read.
std::vector<input::Source> read_input(const Arguments& arguments);

enum class Purpose { check, run };

// A stack, with what it takes to run it.
struct Declaration {
  wiring::Toolkit toolkit;
  Stack stack;
  std::vector<Error> warnings;
};

// Throws every fault that shows with no cluster and no cloud. For a run, the engine's own check is left to the engine.
Declaration declare(const std::vector<input::Source>& sources, const Arguments& arguments, Purpose purpose);

}  // namespace graft::cli
