#pragma once

#include <string>

#include "backends/kubernetes/address.h"
#include "core/value.h"

namespace graft::kubernetes {

// Empty if the object is ready by the rules of kstatus. For one that is being deleted, what holds it up.
std::string why_unready(const Value& object, const Address& address);

}  // namespace graft::kubernetes
