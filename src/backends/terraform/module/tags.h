#pragma once

// A part's tags. Its module sees `merge(beneath, declared)`, where `beneath` is what the live tags would be if graft
// released them. So a foreign tag stays, and one that is no longer declared goes back to what it was.

#include <string>

#include "backends/terraform/module/memo.h"
#include "backends/terraform/module/plan.h"
#include "model/backend.h"
#include "policy/entries.h"
#include "policy/gate.h"

namespace graft::terraform {

bool is_taggable(const Value& attributes);
Value tags_in(const Value& attributes);  // with the provider's default tags
Value without_markers(Value attributes);

// `live` is null for a part that does not exist.
policy::Standing standing_of(const Part& part, const Value& live, const Lifecycle& lifecycle);
// As the gate has it, except that a part with another stack's marker is released and not deleted.
policy::TeardownChoice teardown_of(const Part& part, const Value& live, const Subject& module);

// The provider's default tags are left out, since they are declared too.
Value tags_beneath(const Value& live, const Part& part, const Lifecycle& lifecycle, const Value& default_tags,
                   const std::string& salt);

// Which tags are graft's during and after an update.
policy::EntryPlan plan_tags(const Value& before, const Value& after, const Part& part, const Lifecycle& lifecycle,
                            const std::string& salt);
std::vector<OwnedEntry> created_tags(const Value& attributes, const std::string& salt);

}  // namespace graft::terraform
