#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "backends/terraform/module/comparison.h"
#include "backends/terraform/module/estate.h"
#include "backends/terraform/module/memo.h"
#include "backends/terraform/module/workspace.h"
#include "model/backend.h"

namespace graft::terraform {

// One module during one run: what is known of it, and the means to learn more.
class Module {
 public:
  // `open` gives the workspace when it is first needed.
  Module(Subject declared, Memo remembered, provider::Providers& providers,
         std::function<std::shared_ptr<Workspace>(const Memo&)> open);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Subject subject;
  Memo memo;
  const Estate estate;

  Workspace& workspace();
  const hcl::Block* block_of(const std::string& address);
  std::vector<Difference> differences(const PlannedChange& change);

  // Reads the state, once it has changed, and takes note of each instance in it. `made` lists those that tofu has
  // just created.
  void take_state(const std::set<std::string>& made = {});
  const Value& attributes_in_state(const std::string& address) const;  // null if it is not there
  const Value& outputs_in_state() const { return outputs_; }
  void forget(const std::vector<std::string>& addresses);  // drops them from the local state

  // Notes which object is at an address. Another than the recorded one is adopted, unless a pending create made it;
  // then `declared` has the tags that it was made with.
  Part& recognise(const std::string& address, const std::string& type, const Value& attributes, const Value& declared,
                  bool just_made = false);
  bool refers_to(const Value& attributes, Origin origin) const;  // it holds the id of a part with that origin

  // Throws if a provider no longer leads to the account or region that the ledger has.
  void check_places();

 private:
  bool is_made_by(const PendingCreate& pending, const std::string& type, const Value& attributes) const;

  std::function<std::shared_ptr<Workspace>(const Memo&)> open_;
  std::shared_ptr<Workspace> workspace_;
  std::map<std::string, Value> in_state_;
  Value outputs_ = Value::map();
  std::set<std::string> places_checked_;
};

}  // namespace graft::terraform
