#pragma once

// A resource's declared `timeouts`.

#include <string>

#include "backends/provider/reader.h"

namespace graft::provider {

// The older SDK takes a delete's timeout from the private data, and puts a declared one there only when it plans a
// change. The newer one reads the state.
std::string private_data_with_timeouts(const Reader& reader, const plugin::Instance& prior);

}  // namespace graft::provider
