#pragma once

#include "controller/kinds/services.h"

namespace graft::controller {

// --serve kro. A ResourceGraphDefinition is a stack of one CRD, whose kind is served while the definition exists.
Service kro_service();

}  // namespace graft::controller
