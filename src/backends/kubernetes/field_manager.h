#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/backend.h"

namespace graft::kubernetes {

// The name under which one resource of one stack writes: graft:[NAMESPACE/]STACK:SLOT. Each resource has its own,
// because two applies under one name erase each other's fields.
class FieldManager {
 public:
  explicit FieldManager(const Subject& subject);

  const std::string& name() const { return name_; }
  // A stack keeps its fields when it moves between a file ledger, where it has no namespace, and the cluster's.
  bool is_same_resource(std::string_view manager) const;
  bool is_same_stack(std::string_view manager) const;

  static std::optional<StackName> stack_of(std::string_view manager);  // nothing if it is not graft's

 private:
  std::optional<StackName> alias_in(std::string_view manager) const;

  StackName stack_;
  std::string slot_;
  std::string name_;
  std::vector<std::string> inherited_;  // the names of the records that were handed over to it
};

}  // namespace graft::kubernetes
