#include "wiring/stores.h"

#include "clients/kube/discovery.h"
#include "ledger/cluster_store.h"
#include "ledger/file_store.h"

namespace graft::wiring {
namespace {

std::string ledger_namespace(const std::string& ledger) {
  if (ledger == "cluster") return ledger::default_ledger_namespace;
  std::string space = ledger.substr(ledger.find('/') + 1);
  if (space.empty() || space.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    fail(ErrorKind::input, fmt::format("--ledger {} names no namespace", ledger),
         "give cluster/NAMESPACE, or ./" + ledger + " for a folder");
  }
  return space;
}

void refuse_if_controlled(const kube::Client& client, const StackName& stack) {
  std::optional<Value> object;
  try {
    const auto stacks = client.discovery().find("graft.dev/v1alpha1", "Stack");
    if (stacks) object = client.get(stacks->path(stack.space, stack.name));
  } catch (const Failure& failure) {
    fail(failure.error().kind,
         fmt::format("cannot tell whether the controller holds the ledger of {}: {}", stack.str(),
                     failure.error().message),
         failure.error().hint);
  }
  if (!object || (*object)["spec"]["suspend"].is_true()) return;
  fail(ErrorKind::terminal, fmt::format("the Stack object {} exists, so its ledger is the controller's", stack.str()),
       "change that object, or set its spec.suspend to true first");
}

}  // namespace

bool is_cluster_ledger(const std::string& ledger) { return ledger == "cluster" || ledger.starts_with("cluster/"); }

StackName ledger_name(StackName declared, const std::string& ledger, const KubeFlags& flags) {
  if (!is_cluster_ledger(ledger)) return {std::move(declared.name)};
  if (declared.space.empty()) declared.space = default_namespace(flags);
  return declared;
}

std::shared_ptr<ledger::Store> open_store(const StackName& stack, const std::string& ledger, const KubeFlags& flags,
                                          Access access) {
  if (ledger.empty()) fail(ErrorKind::input, "--ledger is empty", "give a folder, or cluster[/NAMESPACE]");
  if (!is_cluster_ledger(ledger)) return ledger::file_store(ledger, stack.name);
  const std::string space = ledger_namespace(ledger);
  const kube::Client client(kube::load_config({flags.kubeconfig, flags.context}));
  if (access == Access::write) refuse_if_controlled(client, stack);
  return ledger::cluster_store(client, space, stack);
}

}  // namespace graft::wiring
