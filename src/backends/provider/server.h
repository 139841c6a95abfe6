#pragma once

// Where a provider with no account and no region leads: the server that its settings name.

#include <string>

#include "backends/provider/type_catalog.h"
#include "clients/plugin/field.h"
#include "clients/process/process.h"
#include "model/record.h"

namespace graft::provider {

// From the config, else the provider's usual variables, else its default. Null if there is none.
Value setting_of(const std::string& provider, const std::string& name, const Value& config,
                 const process::Environment& environment);

// Credentials and the manner of connecting are no part of it. Empty if no setting names a server.
Place server_place(const std::string& provider, const plugin::Field& schema, const Value& config,
                   const process::Environment& environment);

}  // namespace graft::provider
