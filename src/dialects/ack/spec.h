#pragma once

#include "core/error.h"
#include "dialects/ack/neighbours.h"

namespace graft::dialects::ack {

// What a manifest asks of the provider.
struct Reading {
  Value manifest;  // with what its adoption-fields add to the spec
  Value fields;    // those of its parts too, each under the part's name
  Value find;
  Value lifecycle;
  Value target;  // null if the one that it inherits will do
};

struct Request {
  const Kind& kind;
  const Value& manifest;   // with its namespace
  const Value& lifecycle;  // graft's own keys
  const Value& target;
};

// It asks `neighbours` for every object that it depends on, also after a fault.
Reading read_request(const Request& request, const Neighbours& neighbours, Diagnostics& diagnostics);

}  // namespace graft::dialects::ack
