#pragma once

#include <memory>
#include <vector>

#include "backends/terraform/module/module.h"
#include "backends/terraform/module/planner.h"
#include "backends/terraform/module/writer.h"

namespace graft::terraform {

// Makes one module's objects match it. The constructor plans, and writes nothing.
class Convergence {
 public:
  Convergence(std::unique_ptr<Module> module, bool knows_providers, const Time& time);

  const ModuleMemo& memo() const { return module_->memo; }
  Observation observation() const;
  Preview preview() const;  // of what is no one part's; throws what tofu could not be kept from
  Written write(const Change& change);

 private:
  bool must_write_state() const;
  void let_go(Writer& writer, const Change& change);
  void make_own_edits() const;
  void generate_values_first(Writer& writer);
  void make_keys_known(Writer& writer);
  void apply(Writer& writer, const Plan& plan);
  std::vector<Part> remaining_parts() const;

  std::unique_ptr<Module> module_;
  Planner planner_;
  const Time& time_;
  Clock::time_point planned_at_;
  std::vector<Part> parts_;
};

Observation present_module(Value outputs, std::optional<std::vector<Part>> parts);

}  // namespace graft::terraform
