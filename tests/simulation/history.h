#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace graft::simulation {

// A step is the seed of its own choices, which it makes among whatever is declared and exists by then. So any part of
// a history is a history too.
using History = std::vector<std::uint32_t>;

struct Replay {
  std::string breach;  // empty if every promise was kept
  std::string story;   // a line for each run and for each thing that someone else did
};

// One stack with every lifecycle, type and fault; or several stacks, with plain ones, that share objects and undo.
enum class Cast { one_stack, several_stacks };

History random_history(std::uint64_t seed);
Replay replay(Cast cast, const History& history, bool uses_threads = false, bool tells_story = false);

// Drops steps for as long as the same promise is broken.
History shrink(Cast cast, History history);

// Empty if the seed's history keeps every promise; else the breach, with the shrunk story.
std::string simulate(Cast cast, std::uint64_t seed, bool uses_threads = false);

}  // namespace graft::simulation
