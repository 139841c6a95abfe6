#pragma once

#include "cli/arguments.h"
#include "core/error.h"
#include "core/value.h"

namespace graft::provider {
class Providers;
}

namespace graft::cli {

// `entries`, with those of each --catalog file in their place.
Value with_catalog_files(Value entries, const Arguments& arguments, Diagnostics& diagnostics);

// For a command that has no stack. Throws the files' faults.
void use_catalog_files(provider::Providers& providers, const Arguments& arguments);

}  // namespace graft::cli
