#pragma once

#include <memory>

#include "model/backend.h"

namespace graft::kubernetes {

// Shows the engine the items of a shared text, such as aws-auth's mapRoles, as entries. To `plain` such a text stays
// one entry, whose declared value is the live text with the edits made.
std::shared_ptr<Backend> with_shared_texts(std::shared_ptr<Backend> plain);

// Takes the entries for `ConfigMap NAMESPACE/NAME` out of a stack's catalog, and checks them.
Value take_own_texts(Value& catalog, Diagnostics& diagnostics);
// The same as with_shared_texts for those. `texts` may be filled until the run begins.
std::shared_ptr<Driver> with_own_texts(std::shared_ptr<Driver> plain, std::shared_ptr<const Value> texts);

}  // namespace graft::kubernetes
