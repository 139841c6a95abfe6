#pragma once

#include <string>

#include "cli/terminal.h"
#include "who/census.h"

namespace graft::cli {

// An entry gets a line only if it is shared, or held otherwise than its object.
std::string render_census(const who::Census& census, const Painter& paint);

// One HTML document, which loads nothing.
std::string render_census_page(const who::Census& census);

}  // namespace graft::cli
