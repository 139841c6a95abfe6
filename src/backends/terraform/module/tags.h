#pragma once

// A part's tags. Its module sees `merge(beneath, declared)`, where `beneath` is what the live tags would be if graft
// released them. So a foreign tag stays, and one that is no longer declared goes back to what it was.

#include <vector>

#include "model/backend.h"

namespace graft::terraform {

bool is_taggable(const Value& attributes);
Value tags_in(const Value& attributes);  // with the provider's default tags
Value without_markers(Value attributes);

// The provider's default tags are left out, since they are declared too.
Value tags_beneath(const Value& live, const std::vector<EntryEdit>& releases, const Value& default_tags);
Value tag_entries(const Value& attributes, const Value& beneath = {});  // those that do not lie beneath

}  // namespace graft::terraform
