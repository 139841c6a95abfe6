#pragma once

#include <string>
#include <vector>

#include "backends/kubernetes/address.h"
#include "backends/kubernetes/compare.h"
#include "clients/kube/client.h"

// What the API server means when it refuses a write.
namespace graft::kubernetes {

// One reason for which an object is invalid.
struct Objection {
  std::string reason;
  std::string path;  // without indexes; empty if the server gives none
  bool is_immutable = false;
  bool is_duplicate = false;
  bool is_exclusion = false;  // a field may not be there at all, given another
};
std::vector<Objection> objections_in(const kube::ApiFailure& failure);  // none unless it is invalid

// The paths that only a new object could have. Empty if anything else is wrong too, since a replacement would then
// delete the object and fail to make it again.
std::vector<std::string> immutable_paths(const kube::ApiFailure& failure, const std::vector<Difference>& changed);

// The same for a plan that cannot ask the server, because a value is known only after apply.
std::vector<std::string> usually_immutable(const Address& address, const std::vector<Difference>& changed);

bool missed_precondition(const kube::ApiFailure& failure);  // the uid or the resourceVersion is no longer the one sent
bool lacks_dry_run(const kube::ApiFailure& failure);        // a webhook with side effects
bool lacks_service_account(const kube::ApiFailure& failure);  // a new namespace gets its default one a moment later

[[noreturn]] void fail_changed(const Address& address);

}  // namespace graft::kubernetes
