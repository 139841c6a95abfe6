#pragma once

#include <functional>
#include <memory>

#include "backends/provider/providers.h"
#include "clients/kube/client.h"
#include "model/backend.h"

namespace graft::terraform {

// The cluster that a subject's target leads to.
using ClusterOf = std::function<kube::Client(const Subject&)>;

// For ResourceKind::terraform_state.
std::shared_ptr<Driver> make_state_driver(std::shared_ptr<Schemas> schemas, ClusterOf cluster_of);

// For ResourceKind::module.
std::shared_ptr<Driver> make_module_driver(std::shared_ptr<provider::Providers> providers);

}  // namespace graft::terraform
