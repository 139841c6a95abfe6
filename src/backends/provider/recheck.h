#pragma once

// A cloud write has no precondition, so what it rests on is read once more just before it.

#include "backends/provider/observer.h"

namespace graft::provider {

// The object as it is now, by the same read as before. Throws a transient error if it has gone, is another, or has
// been given another lifecycle by a tag.
Object read_again(const FoundObject& found);

[[noreturn]] void fail_as_changed(const std::string& what);

}  // namespace graft::provider
