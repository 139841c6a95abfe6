#pragma once

#include <string_view>

#include "dialects/ack/spec.h"

namespace graft::dialects::ack {

// The text of `services.k8s.aws/NAME`; null if it is missing or empty.
Value annotation(const Value& annotations, std::string_view name);

// Whether the manifest's own annotations, ACK's or graft's, say that its object outlives it.
bool is_retained(const Value& manifest);

// Puts what ACK's annotations say into the reading's lifecycle, `find` and spec. Where graft's own lifecycle keys say
// otherwise, the one that allows less holds. Returns the other annotations in ACK's domain, for the kind's table.
Value read_annotations(const Kind& kind, const Value& of_namespace, Reading& reading, Diagnostics& diagnostics);

}  // namespace graft::dialects::ack
