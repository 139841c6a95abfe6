#pragma once

#include <set>
#include <string>

#include "backends/kubernetes/field_owners.h"

// Which of an object's other managers applied a manifest to it, as opposed to controllers and people.
namespace graft::kubernetes {

using Appliers = std::set<std::string>;  // their names

// Of one entry of managedFields, by a quick look.
bool may_be_applier(const Value& entry);
bool is_hand_edit(const std::string& manager);

// The known tools; whoever left one's mark; and whoever applied, server-side, most of what is declared.
// With `is_heir` graft holds much of that itself, having made the object or taken it over.
Appliers appliers_among(const FieldOwners& owners, const Value& declared, const Value& live, const Type& type,
                        const std::vector<Loan>& loans, bool is_heir);
bool is_applier(const Holder& holder, const Appliers& appliers);

// A label or an annotation that a tool adds to whatever it applies.
bool is_mark_of_tool(const Field& field);

}  // namespace graft::kubernetes
