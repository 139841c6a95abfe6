#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backends/terraform/module/module.h"

namespace graft::terraform {

class Writer;

// Tears a module down from its memo. The constructor looks at each part, and writes nothing.
class Dismantling {
 public:
  explicit Dismantling(std::unique_ptr<Module> module);

  Observation observation() const;
  Written write(const Change& change);

 private:
  bool may_remove(const std::string& address) const;
  void find_parts_outside_state();
  Overlay overlay() const;
  std::set<std::string> plan_deletes(const std::set<std::string>& addresses);
  void look_at_parts();
  void keep_outside_state(const std::vector<std::string>& addresses);
  Written stay(const Change& change, Writer& writer);

  std::unique_ptr<Module> module_;
  std::vector<Part> parts_;
  std::optional<Plan> plan_;        // the saved one; unset if tofu has nothing to delete
  std::set<std::string> targeted_;  // what the ledger alone would delete
  std::set<std::string> planned_deletes_;
};

}  // namespace graft::terraform
