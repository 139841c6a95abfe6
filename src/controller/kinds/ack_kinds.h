#pragma once

#include "controller/kinds/services.h"

namespace graft::controller {

Service ack_service();

}  // namespace graft::controller
