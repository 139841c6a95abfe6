#pragma once

#include <memory>
#include <string>

#include "ledger/store.h"
#include "model/stack.h"
#include "wiring/toolkit.h"

namespace graft::wiring {

// `--ledger` is a folder, cluster[/NAMESPACE] or s3://BUCKET/PREFIX.
bool is_cluster_ledger(const std::string& ledger);
// Throws for any other URL, which would otherwise become the name of a folder.
bool is_in_s3(const std::string& place);

// A stack has a namespace only in the cluster ledger: its own, else the default one.
StackName ledger_name(StackName declared, const std::string& ledger, const KubeFlags& flags);

enum class Access { read, write };
std::shared_ptr<ledger::Store> open_store(const StackName& stack, const std::string& ledger, const KubeFlags& flags,
                                          Access access);

}  // namespace graft::wiring
