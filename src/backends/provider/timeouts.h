#pragma once

// A resource's declared `timeouts`.

#include <string>

#include "backends/provider/reader.h"

namespace graft::provider {

// The older SDK takes a delete's timeout from the private data, and puts a declared one there only when it plans a
// change. The newer one reads the state.
std::string private_data_with_timeouts(const Reader& reader, const plugin::Instance& prior);

// Some types wait for a fixed time whatever is declared, so a write is cancelled soon after its timeout.
// `operation` is "update" or "delete". A create is never cancelled, since its reply holds the id.
plugin::Patience patience_for(const Value& options, std::string_view operation);

}  // namespace graft::provider
