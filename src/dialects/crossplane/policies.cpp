#include "dialects/crossplane/policies.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "model/lifecycle.h"

namespace graft::dialects::crossplane {
namespace {

std::set<std::string> read_management_policies(const Value& written) {
  static const std::vector<std::string> known{"*", "Observe", "Create", "Update", "Delete", "LateInitialize"};
  if (written.is_null()) return {"*"};
  std::set<std::string> policies;
  for (const Value& item : written.items()) {
    if (std::find(known.begin(), known.end(), item.as_string()) == known.end()) {
      fail_at(item.position(), fmt::format("managementPolicies cannot hold \"{}\"", item.str()),
              "each is one of " + join(known, ", "));
    }
    policies.insert(item.str());
  }
  if (policies.contains("*") && policies.size() > 1) {
    fail_at(written.position(), "managementPolicies holds either * or the names of policies");
  }
  if (!policies.empty() && !policies.contains("*") && !policies.contains("Observe")) {
    fail_at(written.position(), "managementPolicies needs Observe", "graft always reads an object before it writes");
  }
  return policies;
}

std::string read_deletion_policy(const Value& written) {
  if (!written.is_null() && written != "Delete" && written != "Orphan") {
    fail_at(written.position(), "deletionPolicy is one of Delete, Orphan");
  }
  return written.str();
}

}  // namespace

bool is_paused(const Value& manifest) {
  const Value& annotation = manifest["metadata"]["annotations"]["crossplane.io/paused"];
  return annotation.is_true() || annotation == "true" || manifest["spec"]["managementPolicies"] == Value::list();
}

Value lifecycle_of_managed(const Value& manifest, const Value& own) {
  std::set<std::string> policies = read_management_policies(manifest["spec"]["managementPolicies"]);
  const std::string deletion = read_deletion_policy(manifest["spec"]["deletionPolicy"]);
  if (is_paused(manifest)) policies.clear();
  const bool all = policies.contains("*");

  Diagnostics reported_by_the_engine;
  Lifecycle lifecycle = read_lifecycle(own, reported_by_the_engine);
  if (!all && !policies.contains("Create")) lifecycle.create = Create::never;
  if (!all && !policies.contains("Update")) lifecycle.update = false;
  if (all ? deletion == "Orphan" : !policies.contains("Delete")) {
    if (lifecycle.on_delete != Teardown::release || !lifecycle.update) lifecycle.on_delete = Teardown::abandon;
  } else if (!lifecycle.on_delete && (!all || deletion == "Delete")) {
    lifecycle.on_delete = Teardown::remove;
  }
  return placed(write_lifecycle(lifecycle), manifest["spec"]["managementPolicies"].is_null()
                                                ? manifest.position()
                                                : manifest["spec"]["managementPolicies"].position());
}

}  // namespace graft::dialects::crossplane
