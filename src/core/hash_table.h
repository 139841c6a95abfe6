#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

namespace graft {

// For tables with an entry for each resource, where a node for each entry would cost a cache miss for each use.
// Adding an entry may move the others, and their order differs from run to run.
template <typename Key, typename Mapped>
using HashMap = absl::flat_hash_map<Key, Mapped>;
template <typename Key>
using HashSet = absl::flat_hash_set<Key>;

}  // namespace graft
