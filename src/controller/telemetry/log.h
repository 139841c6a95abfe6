#pragma once

#include <string_view>

#include "core/value.h"

namespace graft::controller {

enum class Level { info, warning, error };

// One line of JSON on standard error, with `time`, `level` and `message` beside the fields. Secrets are masked.
void log(Level level, std::string_view message, Value::Members fields = {});

}  // namespace graft::controller
