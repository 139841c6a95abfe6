#pragma once

#include <vector>

#include "model/report.h"

namespace graft::cli {

// A long change as the changes of its parts: the members and items of a value or of a JSON text, and the lines of any
// other text. Only what is the same on both sides is left out.
std::vector<FieldChange> parts_of(const FieldChange& change);

}  // namespace graft::cli
