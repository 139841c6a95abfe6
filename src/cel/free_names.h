#pragma once

#include <vector>

#include "cel/analysis.h"
#include "cel/syntax.h"

namespace graft::cel {

// Adds what `node` reads from names that no macro binds.
void find_free_names(const Node& node, Position position, std::vector<Selection>& found);

}  // namespace graft::cel
