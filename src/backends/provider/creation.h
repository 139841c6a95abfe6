#pragma once

#include "backends/provider/cloud.h"
#include "model/backend.h"

namespace graft::provider {

Preview preview_creation(Cloud& cloud, const Change& change);
Written write_creation(Cloud& cloud, const Change& change, const Preview& preview);

}  // namespace graft::provider
