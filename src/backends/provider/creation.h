#pragma once

#include "backends/provider/cloud.h"
#include "backends/provider/marker.h"
#include "model/backend.h"

namespace graft::provider {

Preview preview_creation(Cloud& cloud, const Change& change);
Written write_creation(Cloud& cloud, const Change& change, const Preview& preview,
                       const RunMarkers* run_markers = nullptr);

}  // namespace graft::provider
