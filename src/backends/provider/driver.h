#pragma once

#include <memory>

#include "backends/provider/providers.h"
#include "model/backend.h"

namespace graft::provider {

// The driver of ResourceKind::provider: any resource type of any Terraform provider.
std::shared_ptr<Driver> make_driver(std::shared_ptr<Providers> providers);

}  // namespace graft::provider
