#pragma once

// What a write leaves behind or drops, which a plan has to say.

#include "backends/provider/backend_state.h"
#include "backends/provider/differences.h"
#include "model/backend.h"

namespace graft::provider {

// Keeps the memo's `declared` and `items` current. An item stays known as declared for as long as it is live.
void remember_declared(const Change& change, const ResourceType& type, const Object& object, BackendState& memo);

// "drops 2 items that graft never declared"; empty if it drops none of those.
std::string dropped_items_note(const Difference& difference, const BackendState& memo, const std::string& salt);

// `memo` is the one of the last declaration. These are the outermost fields that it had, and that still have a value.
Names dropped_fields(const Change& change, const ResourceType& type, const Object& object, const BackendState& memo);
void note_dropped_fields(const Change& change, const ResourceType& type, const Object& object, const BackendState& memo,
                         Names& notes);
void note_foreign_entries(const Change& change, const ResourceType& type, Names& notes);

}  // namespace graft::provider
