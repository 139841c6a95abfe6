#pragma once

#include "simulation/history.h"

namespace graft::simulation {

// Three stacks declare, change, move, undo and drop the same few objects, with kills, and with runs that overlap.
// Nothing that one of them holds, and nothing of another tool's, may be lost, and in the end all is as it began.
Replay replay_sharing(const History& history, bool uses_threads, bool tells_story);

}  // namespace graft::simulation
