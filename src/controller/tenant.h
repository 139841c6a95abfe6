#pragma once

#include <functional>
#include <optional>
#include <string>

#include "clients/kube/discovery.h"
#include "model/backend.h"

namespace graft::controller {

inline constexpr const char* role_annotation = "graft.dev/aws-role-arn";

// Whose rights an object acts with. It is worked out afresh for each reconcile, and nothing of it is stored.
struct Tenant {
  std::string space;
  bool trusted = false;
  std::string user;  // to impersonate; empty for the controller itself
  Value home;        // its Namespace; null for an object outside namespaces
  // The role that the Namespace names, in graft's way or in ACK's. The controller assumes it for an untrusted tenant,
  // whose targets may not name it themselves.
  std::string aws_role;
  std::optional<Error> aws_fault;  // why there is no role, though the Namespace asks for one
};

using ReadObject =
    std::function<std::optional<Value>(const kube::ApiResource&, const std::string& space, const std::string& name)>;

// An object outside namespaces is trusted. `read` has the controller's rights.
Tenant tenant_of(const std::string& space, const std::string& service_account,
                 const std::vector<std::string>& trusted_namespaces, const ReadObject& read);

// Why the tenant may not have that resource, if it may not. For engine::Options::refusal.
std::optional<Error> refusal(const Tenant& tenant, const Subject& subject);

// Drivers that do not so much as inspect what is refused, and that reach AWS through the tenant's role.
Drivers confined(Drivers drivers, const Tenant& tenant);

}  // namespace graft::controller
