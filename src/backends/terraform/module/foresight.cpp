#include "backends/terraform/module/foresight.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace graft::terraform {
namespace {

struct Reference {
  std::string root;       // var, local, aws_vpc
  std::string name;       // empty for a call of a function
  std::string attribute;  // what follows the name and its index, if anything
};

// Text that only looks like a reference is among them, which errs toward "not known".
std::vector<Reference> references_in(const std::string& expression) {
  static const RE2 pattern(R"(([A-Za-z_][\w-]*)(?:\.([A-Za-z_][\w-]*)(?:(?:\[[\d*]+\])?\.([A-Za-z_][\w-]*))?|\s*\())");
  std::vector<Reference> all;
  re2::StringPiece rest(expression);
  for (Reference each; RE2::FindAndConsume(&rest, pattern, &each.root, &each.name, &each.attribute);) {
    all.push_back(each);
  }
  return all;
}

class Foresight {
 public:
  Foresight(const Configuration& configuration, const Plan& plan) : configuration_(configuration) {
    for (const PlannedChange& change : plan.changes) {
      const Address address = Address::parse(change.address);
      if (change.after.contains_unknown()) unsettled_[{address.module, address.resource}].push_back(&change.after);
    }
    for (const std::string& read : plan.read_later) {
      const Address address = Address::parse(read);
      unread_.emplace(address.module, address.resource);
    }
  }

  bool knows_argument(const Address& address, const std::string& argument) {
    const hcl::Block* block = configuration_.resource(address);
    followed_.clear();
    return block != nullptr && block->argument(argument) != nullptr && knows(address.module, block, argument);
  }

 private:
  using InModule = std::pair<std::string, std::string>;

  const ModuleBlocks& blocks_of(const std::string& module) const {
    return configuration_.folders.at(configuration_.folder_of.at(module));
  }

  bool knows(const std::string& module, const hcl::Block* block, const std::string& argument) {
    const std::string* expression = block == nullptr ? nullptr : block->argument(argument);
    if (expression == nullptr || !followed_.emplace(module, expression).second) return true;
    return std::ranges::all_of(references_in(*expression),
                               [&](const Reference& each) { return knows_reference(module, *block, each); });
  }

  bool knows_reference(const std::string& module, const hcl::Block& block, const Reference& to) {
    if (to.name.empty()) return to.root != "timestamp" && to.root != "uuid" && to.root != "bcrypt";
    if (to.root == "local") return knows(module, blocks_of(module).find("locals", ""), to.name);
    if (to.root == "each") return to.name == "key" || knows(module, &block, "for_each");
    if (to.root == "var") return module.empty() || knows_input(module, to.name);
    if (to.root == "module") return knows_outputs(module.empty() ? to.name : module + "." + to.name, to.attribute);
    if (to.root == "data") return !unread_.contains({module, to.name + "." + to.attribute});
    if (to.root == "ephemeral" || to.root == "resource") return false;
    const auto instances = unsettled_.find({module, to.root + "." + to.name});
    return instances == unsettled_.end() || std::ranges::all_of(instances->second, [&](const Value* planned) {
             return planned->contains(to.attribute) && !(*planned)[to.attribute].contains_unknown();
           });
  }

  bool knows_input(const std::string& module, const std::string& variable) {
    const std::size_t dot = module.rfind('.');
    const std::string caller = dot == std::string::npos ? "" : module.substr(0, dot);
    return knows(caller, blocks_of(caller).find("module", module.substr(dot + 1)), variable);
  }

  // With no name, all of them.
  bool knows_outputs(const std::string& module, const std::string& name) {
    return configuration_.folder_of.contains(module) &&
           std::ranges::all_of(blocks_of(module).all("output"), [&](const hcl::Block* output) {
             return (!name.empty() && name_of(*output) != name) || knows(module, output, "value");
           });
  }

  const Configuration& configuration_;
  std::map<InModule, std::vector<const Value*>> unsettled_;
  std::set<InModule> unread_;
  std::set<std::pair<std::string, const std::string*>> followed_;
};

}  // namespace

void note_null_arguments(const Configuration& configuration, Plan& plan) {
  Foresight foresight(configuration, plan);
  for (PlannedChange& change : plan.changes) {
    for (const Member& field : change.after.members()) {
      if (field.value.is_unknown() && foresight.knows_argument(Address::parse(change.address), field.key))
        change.null_arguments.push_back(field.key);
    }
  }
}

}  // namespace graft::terraform
