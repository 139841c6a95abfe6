#pragma once

#include "generate/draft.h"

namespace graft::generate {

struct Linked {
  Drafts drafts;  // each after those that it refers to, and otherwise in the order given
  Value outputs;
};

// Turns plain values into templates that evaluate to the same: another resource's id, ARN or name becomes a
// reference, and any other `${` is escaped. A reference that would close a cycle stays a value.
Linked link(Drafts drafts, const Value& outputs);

}  // namespace graft::generate
