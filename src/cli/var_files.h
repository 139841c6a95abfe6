#pragma once

#include <vector>

#include "cli/arguments.h"
#include "core/error.h"
#include "core/value.h"
#include "input/sources.h"

namespace graft::cli {

// The arguments with the files of --var-file and --catalog read. Each is read once, since it may be a pipe.
Arguments with_var_files_read(Arguments arguments);

// A map of variables from each file: tfvars, YAML or JSON, by its name or else by how it begins.
std::vector<Value> parse_var_files(const std::vector<input::Source>& files, Diagnostics& diagnostics);

}  // namespace graft::cli
