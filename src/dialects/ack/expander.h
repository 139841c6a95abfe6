#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dialects/ack/neighbours.h"
#include "dialects/translate.h"
#include "model/stack.h"

namespace graft::dialects::ack {

// How a manifest is tied to the other resources of its graph.
struct Links {
  struct Link {
    const ObjectType* type = nullptr;
    std::string id;  // of a resource that may be an object of that type which the manifest names
  };

  std::vector<Link> earlier;
  std::vector<Sought> later;  // security groups
};

enum class Portion { manifest, late_rules };

std::shared_ptr<const Expander> make_expander(Links links, Portion portion, const Context& context);

Value with_namespace(Value manifest, const std::string& fallback);

}  // namespace graft::dialects::ack
