#pragma once

#include <optional>
#include <string>

#include "backends/provider/observer.h"

namespace graft::provider {

// The object that the subject's record speaks of, or that its pending create made. It may be a namesake with another
// uid.
std::optional<FoundObject> find_recorded(Cloud& cloud, const Subject& subject, ListCaches& caches);

}  // namespace graft::provider
