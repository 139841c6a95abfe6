#pragma once

#include <memory>

#include "backends/terraform/module/review.h"
#include "backends/terraform/module/writer.h"

namespace graft::terraform {

// Makes one module's objects match it. The constructor plans, and writes nothing.
class Convergence {
 public:
  Convergence(std::unique_ptr<Module> module, Parts recorded, bool knows_providers);

  const Memo& memo() const { return module_->memo; }
  Observation observation() const;
  Preview preview() const;  // throws what the lifecycle refuses
  Written write(const Change& change);

 private:
  std::vector<ModulePart> live_parts() const;
  bool must_write_state() const;
  void let_go(Writer& writer);
  void generate_values_first(Writer& writer);
  void review_again(const Plan& plan) const;
  void apply(Writer& writer, const Plan& plan);
  void note_intents(const Plan& plan);
  void note_updates(const Writer& writer, const Plan& plan);
  void withdraw_unmade(const Writer& writer, const Plan& plan, const Parts& before);

  std::unique_ptr<Module> module_;
  Parts recorded_;
  Planner planner_;
  Review review_;
};

// A module's observation when it is present.
Observation present_module(Value outputs);

}  // namespace graft::terraform
