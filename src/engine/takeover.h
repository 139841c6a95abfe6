#pragma once

#include <string>

#include "engine/removals.h"

namespace graft::engine {

// Whether a resource succeeds the tool that applied its object.
struct Takeover {
  bool is_due = false;
  std::string obstacle;  // why not, though its lifecycle asks for it
};

// If it is due, `facts` forgets what the dropped entries displaced: they go, like any other field of that tool.
Takeover decide_takeover(const Seen& seen, Removals& removals, policy::EntryFacts& facts);

}  // namespace graft::engine
