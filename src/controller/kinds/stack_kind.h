#pragma once

#include <memory>

#include "controller/kinds/kind.h"

namespace graft::controller {

std::shared_ptr<const Kind> stack_kind();  // stacks.graft.dev

}  // namespace graft::controller
