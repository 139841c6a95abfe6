#pragma once

#include <string>
#include <vector>

#include "backends/terraform/module/planner.h"
#include "policy/gate.h"

namespace graft::terraform {

// A module's plan, after each change in it has been put to the lifecycle's gate.
struct Review {
  std::vector<FieldChange> changes;  // each path begins with an address
  std::vector<std::string> notes;
  std::vector<Error> refusals;
  std::vector<std::string> released;  // parts that leave the module and are not deleted, as are the abandoned ones
  std::vector<std::string> abandoned;
  std::vector<std::string> strays;  // parts to delete that are not in the state
  bool exists = false;              // something of it does
  bool creates = false;
};

// `recorded` is the ledger's parts, from before this run.
Review review_plan(Module& module, const Planner& planner, const Plan& plan, const Parts& recorded);

// How a plan shows a part that leaves.
FieldChange describe_teardown(const std::string& address, const Part& part, const policy::TeardownChoice& choice);

// Throws if `review` would change or destroy a part that `approved` did not name.
void check_within(const Review& review, const Review& approved);

}  // namespace graft::terraform
