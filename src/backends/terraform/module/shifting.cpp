#include "backends/terraform/module/shifting.h"

#include <algorithm>
#include <set>

namespace graft::terraform {

Moves with_displaced(Moves wanted, const Module& module, const Plan& plan) {
  std::set<std::string> declared;
  for (const PlannedChange& change : plan.changes) {
    if (!change.after.is_null()) declared.insert(change.address);
  }
  std::set<std::string> filled;
  for (const auto& [from, to] : wanted) filled.insert(to);
  for (const std::string& address : std::set(filled)) {
    if (wanted.contains(address)) continue;
    const std::string block = address.ends_with(']') ? address.substr(0, address.rfind('[')) : address;
    for (int index = 0; !wanted.contains(address); ++index) {
      const std::string spare = fmt::format("{}[{}]", block, index);
      const bool is_vacant = !module.memo.parts.contains(spare) || wanted.contains(spare);
      // With no `count`, tofu would take the first index for the resource itself.
      const bool is_itself = index == 0 && block == address;
      if (is_vacant && !is_itself && !declared.contains(spare) && filled.insert(spare).second) wanted[address] = spare;
    }
  }
  return wanted;
}

}  // namespace graft::terraform
