#include "backends/terraform/module/foresight.h"

#include <re2/re2.h>

#include <set>

namespace graft::terraform {
namespace {

// Follows an expression's references. Text that only looks like one errs toward "not foreseeable".
class Foresight {
 public:
  explicit Foresight(const Configuration& configuration) : configuration_(configuration) {}

  bool knows(const std::string& module, const hcl::Block* block, const std::string& argument) {
    static const RE2 reference(R"(([A-Za-z_][\w-]*)(?:\.([A-Za-z_][\w-]*)|\s*\())");
    const std::string* expression = block == nullptr ? nullptr : block->argument(argument);
    if (expression == nullptr || !followed_.emplace(module, expression).second) return true;
    re2::StringPiece rest(*expression);
    for (std::string root, name; RE2::FindAndConsume(&rest, reference, &root, &name);) {
      if (!knows_reference(module, *block, root, name)) return false;
    }
    return true;
  }

 private:
  const ModuleBlocks& blocks_of(const std::string& module) const {
    return configuration_.folders.at(configuration_.folder_of.at(module));
  }

  // `name` is empty for a call of a function.
  bool knows_reference(const std::string& module, const hcl::Block& block, const std::string& root,
                       const std::string& name) {
    if (name.empty()) return root != "timestamp" && root != "uuid" && root != "bcrypt";
    if (root == "local") return knows(module, blocks_of(module).find("locals", ""), name);
    if (root == "each") return knows(module, &block, "for_each");
    if (root == "var") return module.empty() || knows_input(module, name);
    if (root == "data" || root == "module" || root == "ephemeral" || root == "resource") return false;
    return blocks_of(module).find("resource", root + "." + name) == nullptr;
  }

  bool knows_input(const std::string& module, const std::string& variable) {
    const std::size_t dot = module.rfind('.');
    const std::string caller = dot == std::string::npos ? "" : module.substr(0, dot);
    return knows(caller, blocks_of(caller).find("module", module.substr(dot + 1)), variable);
  }

  const Configuration& configuration_;
  std::set<std::pair<std::string, const std::string*>> followed_;
};

}  // namespace

bool is_foreseeable(const Configuration& configuration, const Address& address, const std::string& argument) {
  const hcl::Block* block = configuration.resource(address);
  return block != nullptr && block->argument(argument) != nullptr &&
         Foresight(configuration).knows(address.module, block, argument);
}

}  // namespace graft::terraform
