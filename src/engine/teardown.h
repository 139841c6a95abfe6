#pragma once

#include <vector>

#include "engine/rows.h"
#include "engine/run.h"

namespace graft::engine {

// Tears down the records that no resource has taken, each before what it depends on, and adds their rows.
void tear_down_left_over(Run& run, Rows& rows);

}  // namespace graft::engine
