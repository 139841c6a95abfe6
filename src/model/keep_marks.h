#pragma once

#include <optional>
#include <string>

#include "core/value.h"

namespace graft {

// The path of an annotation or label by which Helm, Argo CD, Flux or kpt would spare this object from deletion.
std::optional<std::string> keep_mark_in(const Value& manifest);

}  // namespace graft
