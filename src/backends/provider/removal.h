#pragma once

#include "backends/provider/memo.h"
#include "backends/provider/observer.h"

namespace graft::provider {

Preview preview_removal(const Change& change);
Written write_removal(const Change& change);

void describe_twins(const Sighting& sighting, Preview& preview);
void remove_twins(Sighting& sighting, Memo& memo, const std::string& token);

}  // namespace graft::provider
