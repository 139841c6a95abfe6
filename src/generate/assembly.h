#pragma once

#include "generate/clouds.h"
#include "generate/draft.h"

namespace graft::generate {

// Names each draft as people know it: by its Name tag or its name, else by its key, with names in place of ids.
void name_after_keys(Drafts& drafts);

// Gives each draft an id that is unique, and that expressions can use: "subnet_prod_10_0_1_0_24".
void assign_ids(Drafts& drafts);

// Where a part is a resource of its own, as a rule is, its parent no longer declares such parts inline.
void drop_mirrored_parts(Drafts& drafts);

// A Stack's spec, with references, and with each resource after those that it refers to.
Value assemble(Clouds& clouds, Drafts drafts, const Value& outputs);

}  // namespace graft::generate
