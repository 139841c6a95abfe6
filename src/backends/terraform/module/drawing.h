#pragma once

// With a module's state goes what lived in it alone, such as the random ending of a name. A new one must not replace
// or duplicate what was named after the old.

#include <map>
#include <set>
#include <string>

#include "backends/provider/name_pattern.h"
#include "backends/terraform/module/module.h"

namespace graft::terraform {

// What a plan would show once its state-only parts have been made. They are made in a copy of the state.
class TrialDraw {
 public:
  // It runs tofu three times, and only if the plan has a use for that.
  TrialDraw(Module& module, const Overlay& overlay, const Plan& plan);

  bool covers(const Plan& plan) const;  // it awaits no name that the trial's plan did not
  // For a part that is to be created under a name that holds a drawn value.
  std::optional<provider::NamePattern> pattern_of(const PlannedChange& change) const;
  // Has each part that is being adopted keep the name, or whatever else would replace it. Returns whether it had one.
  bool keep_drawn(const Plan& plan) const;

 private:
  Value drawn_at(const PlannedChange& change, const std::string& path) const;
  std::string regex_for(const std::string& name) const;

  Module& module_;
  std::set<std::string> awaited_;
  std::map<std::string, Value> planned_;       // by address
  std::map<std::string, std::string> shapes_;  // each text that was drawn, with a regex for its like
};

}  // namespace graft::terraform
