#include "wiring/stores.h"

#include "ledger/file_store.h"

namespace graft::wiring {

bool is_cluster_ledger(const std::string& ledger) { return ledger == "cluster" || ledger.starts_with("cluster/"); }

StackName ledger_name(StackName declared, const std::string& ledger, const KubeFlags& flags) {
  if (!is_cluster_ledger(ledger)) return {std::move(declared.name)};
  if (declared.space.empty()) declared.space = default_namespace(flags);
  return declared;
}

std::shared_ptr<ledger::Store> open_store(const StackName& stack, const std::string& ledger,
                                          [[maybe_unused]] const KubeFlags& flags, [[maybe_unused]] Access access) {
  if (ledger.empty()) fail(ErrorKind::input, "--ledger is empty", "give a folder, or cluster[/NAMESPACE]");
  return ledger::file_store(ledger, stack.name);
}

}  // namespace graft::wiring
