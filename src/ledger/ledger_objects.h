#pragma once

#include <functional>
#include <optional>
#include <string>

#include "clients/kube/client.h"
#include "model/stack.h"

namespace graft::ledger {

inline constexpr const char* ledger_label = "graft.dev/ledger";
inline constexpr const char* stack_annotation = "graft.dev/stack";

// The Secrets and the Lease that hold one stack's ledger in a cluster.
class LedgerObjects {
 public:
  LedgerObjects(kube::Client client, std::string space, const StackName& stack);

  const kube::Client& client() const { return client_; }
  const std::string& name() const { return name_; }  // of the head and the Lease; the segments' begin with it
  const StackName& stack() const { return stack_; }
  LedgerObjects beside(const StackName& other) const { return {client_, space_, other}; }
  std::string location() const;
  std::string secrets() const;
  std::string leases() const;
  std::string selector() const;  // a query for all that is the stack's
  Value metadata(const std::string& name) const;

  // Nothing only if the server itself says that there is no such object.
  std::optional<Value> get(const std::string& collection, const std::string& name) const;
  // Creates an object with no resourceVersion, and the namespace if need be; replaces one that has it.
  // Nothing if another writer came first.
  std::optional<Value> put(const std::string& collection, const Value& object) const;
  // False if it has changed since it was read.
  bool remove(const std::string& collection, const Value& object) const;

  // Repeats a step for as long as a restart of the API server may take. The step must be safe to repeat.
  void persist(const std::function<void()>& step) const;

 private:
  kube::Client client_;
  std::string space_;
  StackName stack_;
  std::string digest_;
  std::string name_;
};

}  // namespace graft::ledger
