#pragma once

#include <string>

namespace graft::cli {

// Runs the command that the arguments name, and returns the exit status.
int run_command_line(int count, const char* const* words, const std::string& version);

}  // namespace graft::cli
