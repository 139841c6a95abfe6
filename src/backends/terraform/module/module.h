#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "backends/terraform/module/comparison.h"
#include "backends/terraform/module/part_objects.h"
#include "backends/terraform/module/workspace.h"
#include "model/part.h"

namespace graft::terraform {

// One module during one run: what is known of it, and the means to learn more.
class Module {
 public:
  // `open` gives the workspace when it is first needed.
  Module(Subject declared, ModuleMemo remembered, provider::Providers& providers,
         std::function<std::shared_ptr<Workspace>(const ModuleMemo&)> open);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Subject subject;
  ModuleMemo memo;
  const PartObjects objects;

  Workspace& workspace();
  const hcl::Block* block_of(const std::string& address);
  Value fields_of(const PlannedChange& change);  // as a resource would declare them
  std::vector<Difference> differences(const PlannedChange& change);

  // Reads the state, once it has changed, and takes note of each instance in it. `made` lists those that tofu has
  // just created.
  void take_state(const std::set<std::string>& made = {});
  const Value& attributes_in_state(const std::string& address) const;  // null if it is not there
  const Value& outputs_in_state() const { return outputs_; }
  void forget(const std::vector<std::string>& addresses);      // drops them from the local state
  void move(const std::map<std::string, std::string>& moves);  // gives parts other addresses: the new, by the old
  void amend(const std::map<std::string, Value>& attributes);  // sets them in the local state, by address

  struct Snapshot {
    ModuleMemo memo;
    std::string state;
    bool is_edited = false;
    std::map<std::string, Value> in_state;
  };
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);

  // Notes which object is at an address, and whether a pending create made it.
  PartMemo& recognise(const std::string& address, const std::string& type, const Value& attributes,
                      bool just_made = false);
  bool refers_to(const Value& attributes, Origin origin) const;  // it holds the id of a part with that origin
  void check_places() const;

  // A part for the engine, with no preview. `live` is null if it is absent, and `planned` if it is not declared.
  Part part_at(const std::string& address, const Value& live, const Value& planned);
  Leeway leeway_of(const PlannedChange& change);
  // The collections of these parts are hidden from tofu's plan, so what the module declares of them is kept here.
  std::map<std::string, Value> declared_collections;
  // By address, the arguments that may not be set beside another that is, so that no live value is laid under them.
  std::map<std::string, std::set<std::string>> clashing;
  Value declared_collection(const std::string& address, const provider::Collection& collection, const Value& planned);

 private:
  bool is_made_by(const PendingCreate& pending, const std::string& type, const Value& attributes) const;
  Origin origin_of(const std::string& address) const;
  void declare_entries(Part& part, const Value& planned);

  std::function<std::shared_ptr<Workspace>(const ModuleMemo&)> open_;
  std::shared_ptr<Workspace> workspace_;
  std::map<std::string, Value> in_state_;
  Value outputs_ = Value::map();
};

}  // namespace graft::terraform
