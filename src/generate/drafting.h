#pragma once

#include "backends/provider/list_cache.h"
#include "backends/provider/reader.h"
#include "generate/draft.h"
#include "generate/hints.h"

namespace graft::generate {

inline constexpr std::size_t objects_at_once = 8;

// What there is to declare of an object: its state with its own tags, and without the provider's options, which an
// import only guesses.
Value declarable_state(const provider::ResourceType& type, const provider::Object& object);

// The shortest declaration of `state` that finds this object and no other, and differs from it in nothing. Its name
// and its target are left to the caller. Adds the paths of the secrets that it leaves out. Throws a terminal error if
// no declaration finds the object.
Draft draft_of(const provider::Reader& reader, const provider::Object& object, const Value& state,
               provider::ListCaches& caches, Names& secrets);

std::string secrets_warning(const std::string& label, const Names& secrets);

}  // namespace graft::generate
