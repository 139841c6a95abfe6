#pragma once

#include <memory>

#include "backends/provider/providers.h"
#include "model/backend.h"

namespace graft::provider {

// The driver of ResourceKind::data: any data source of any Terraform provider.
std::shared_ptr<Driver> make_data_driver(std::shared_ptr<Providers> providers);

}  // namespace graft::provider
