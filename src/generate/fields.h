#pragma once

// Which of an object's fields are worth declaring.

#include <string>

#include "backends/provider/resource_type.h"
#include "generate/hints.h"

namespace graft::generate {

struct Selection {
  Value fields;
  Names secrets;  // the paths that were left out because they hold one
};

// Keeps what can be set and is not secret, deprecated, blank or the default. `defaults` is a state that the provider
// planned for the bare_fields, or null; `facts` fill the catalog's usual values.
Selection select_fields(const provider::ResourceType& type, const Value& state, const Value& defaults,
                        const Value& facts);

// The required fields and the key, with the first of each list of blocks: a plan for these shows the defaults.
Value bare_fields(const provider::ResourceType& type, const Value& state);

// The top-level fields that are a part of any of the type's natural keys.
Names key_fields(const provider::ResourceType& type);

// Without the tags that the cloud, graft or a person breaking glass has set.
Value declarable_tags(Value tags);

}  // namespace graft::generate
