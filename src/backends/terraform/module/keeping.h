#pragma once

// Keeps tofu from changing what a module does not declare, or what graft may not write.

#include <string>
#include <vector>

#include "backends/terraform/module/module.h"

namespace graft::terraform {

// Lays the live tags, and an adopted part's undeclared values, under the module's arguments.
// Returns whether that alters what the plan would write.
bool keep_undeclared(Module& module, const Plan& plan);

// What a plan must leave as it is, although the module declares it.
struct Restraint {
  Freezes freezes;
  // By address. What tofu's plan no longer shows: differences that graft may only report, and those of `own_edits`.
  std::map<std::string, Preview> hidden;
  // Entries that graft writes itself, since tofu would drop the foreign ones beside them.
  std::map<std::string, std::vector<EntryEdit>> own_edits;
  std::map<std::string, Value> spellings;  // by address, the declared fields that those edits come from
  bool awaits_values = false;              // some of those edits can be named only once the rest has been applied
  std::vector<Error> refusals;
};

Restraint restrain(Module& module, const Plan& plan);

// One change for each attribute, and for each key of a map.
std::vector<FieldChange> describe_update(const std::string& address, const std::vector<Difference>& differences);

}  // namespace graft::terraform
