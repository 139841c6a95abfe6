#pragma once

#include <string>

#include "engine/engine.h"

namespace graft::controller {

inline constexpr const char* approve_annotation = "graft.dev/approve";

// Whether the plan would write, or take in or let go of an object.
bool needs_approval(const Report& plan);

// For `status.plan`, with secrets masked.
Value describe_plan(const Report& plan, const std::string& id);

// An approved plan that may take several runs, since some of it waits or is tried again.
class Approval {
 public:
  Approval(std::string id, engine::Plan plan) : id_(std::move(id)), rest_(std::move(plan)) {}

  const std::string& id() const { return id_; }
  const engine::Plan& rest() const { return rest_; }
  // Strikes out what a run has done, so that no write is approved twice. Returns whether the rest still stands.
  bool spend(const Report& run);

 private:
  std::string id_;
  engine::Plan rest_;
};

}  // namespace graft::controller
