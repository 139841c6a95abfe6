#pragma once

#include "engine/run.h"

namespace graft::engine {

// Sets back what the last revision changed, and then tears down what it created. Throws if there is none.
Report undo_last_revision(Run& run);

}  // namespace graft::engine
