#include "wiring/stores.h"

#include "clients/kube/discovery.h"
#include "core/text.h"
#include "ledger/bucket_store.h"
#include "ledger/cluster_store.h"
#include "ledger/file_store.h"
#include "wiring/s3_bucket.h"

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

bool is_in_s3(const std::string& place) {
  if (lower(place).starts_with("s3://")) return true;
  const std::size_t colon = place.find(":/");
  const bool has_scheme = colon != std::string::npos && place.find('/') > colon;
  if (!has_scheme && !lower(place).starts_with("s3:")) return false;
  fail(ErrorKind::input, fmt::format("graft cannot keep a ledger or a plan at {}", place),
       "the one form of URL that it takes is s3://BUCKET/PREFIX");
}

StackName ledger_name(StackName declared, const std::string& ledger, const KubeFlags& flags) {
  if (!is_cluster_ledger(ledger)) return {std::move(declared.name)};
  if (declared.space.empty()) declared.space = default_namespace(flags);
  return declared;
}

std::shared_ptr<ledger::Store> open_store(const StackName& stack, const std::string& ledger, const KubeFlags& flags,
                                          Access access) {
  if (ledger.empty())
    fail(ErrorKind::input, "--ledger is empty", "give a folder, cluster[/NAMESPACE] or s3://BUCKET/PREFIX");
  if (is_in_s3(ledger)) return ledger::bucket_store(s3_bucket(ledger, "the ledger"), stack.name);
  if (!is_cluster_ledger(ledger)) return ledger::file_store(ledger, stack.name);
  const std::string space = ledger_namespace(ledger);
  const kube::Client client(kube::load_config({flags.kubeconfig, flags.context}));
  if (access == Access::write) refuse_if_controlled(client, stack);
  return ledger::cluster_store(client, space, stack);
}

}  // namespace graft::wiring
