#pragma once

#include <map>
#include <memory>

#include "backends/terraform/module/writer.h"
#include "policy/gate.h"

namespace graft::terraform {

// Tears a module down from its memo, each part by its own origin. The constructor plans, and writes nothing.
class Dismantling {
 public:
  explicit Dismantling(std::unique_ptr<Module> module);

  Preview preview() const;
  Written write(const Change& change);

 private:
  std::string keeper_of(const std::string& address, const Value& live) const;
  void choose(const std::string& address, const Value& live);
  std::vector<std::string> chosen(Teardown teardown) const;
  void find_parts_outside_state();
  Overlay overlay() const;
  void plan_deletes();
  bool spare_protected_parts();
  void release_dragged_parts(Writer& writer);

  std::unique_ptr<Module> module_;
  std::map<std::string, policy::TeardownChoice> choices_;  // by address
  std::vector<std::string> strays_;                        // to delete, outside the state
  std::optional<Plan> plan_;                               // the saved one; unset if tofu has nothing to delete
  std::map<std::string, Value> dragged_;  // kept parts that were dropped from the state, with their attributes
};

}  // namespace graft::terraform
