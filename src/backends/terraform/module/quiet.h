#pragma once

// tofu updates a part for any difference, such as an option that an import left unset, and some providers then write
// the whole object again. This keeps such a part out of the plan.

#include <map>
#include <set>
#include <string>

#include "backends/terraform/module/module.h"

namespace graft::terraform {

class QuietParts {
 public:
  // Returns whether that changes what the plan shows. Any other change to freezes() matters only to a write.
  bool learn(Module& module, const Plan& plan);

  const Freezes& freezes() const { return freezes_; }
  // By address, the declared values of the options that are frozen. They belong in the state all the same.
  const std::map<std::string, Value>& options() const { return options_; }

 private:
  bool freeze_witnessed(Module& module, const PlannedChange& change);
  bool thaw(Module& module, const PlannedChange& written);

  Freezes freezes_;
  std::map<std::string, Value> options_;
  std::map<std::string, std::set<std::string>> witnessed_;     // by address; a write has no need of these
  std::map<const hcl::Block*, std::set<std::string>> needed_;  // paths that a write of an instance must not lose
};

}  // namespace graft::terraform
