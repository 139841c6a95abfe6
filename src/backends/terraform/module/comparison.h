#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backends/provider/resource_type.h"
#include "backends/terraform/hcl/syntax.h"
#include "backends/terraform/module/memo.h"
#include "backends/terraform/module/plan.h"

namespace graft::terraform {

// One place where a plan changes a live object, and what the module has to do with it.
struct Difference {
  enum class Cause {
    undeclared,  // the module has no argument for it, so the provider's default would replace the live value
    argument,    // the module has an argument for it, which may have come out null
    cleared,     // inside a block, or a whole block: the module would blank the live value
    items,       // a set of blocks, such as rules, would lose or gain members
  };

  std::string attribute;  // the top-level one
  std::string path;
  Value before;
  Value after;
  Cause cause = Cause::argument;

  bool is_material() const;  // not merely one spelling of "unset" for another
};

// Tags are one difference, and what the provider computes anew is none. `block` and `type` may be missing.
std::vector<Difference> differences_in(const PlannedChange& change, const hcl::Block* block,
                                       const std::optional<provider::ResourceType>& type);

bool declares(const hcl::Block& block, const std::string& path);

// For Cause::items: the members that one side has and the other lacks.
// Of those that the list loses, the ones that no new item repeats in full.
Value::Items lost_items(const Difference& difference);
Value::Items dropped_items(const Difference& difference);
Value::Items added_items(const Difference& difference);
std::string digest_of_item(const Value& item, const std::string& salt);

}  // namespace graft::terraform
