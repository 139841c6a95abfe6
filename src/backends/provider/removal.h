#pragma once

#include "backends/provider/backend_state.h"
#include "backends/provider/observer.h"

namespace graft::provider {

Preview preview_removal(const Change& change);
Written write_removal(const Change& change);

void delete_object(const Reader& reader, const Object& object, const Value& declared, const std::string& token);

void describe_twins(const FoundObject& found, Preview& preview);
void remove_twins(FoundObject& found, BackendState& memo, const std::string& token);

}  // namespace graft::provider
