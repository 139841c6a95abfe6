#include "backends/kubernetes/builtin_kinds.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace graft::kubernetes {
namespace {

BuiltinGroup group_with(std::string_view name, std::string_view version, std::string_view namespaced,
                        std::string_view cluster_wide) {
  return {name, version, split(namespaced, ' '), split(cluster_wide, ' ')};
}

const std::vector<BuiltinGroup>& builtin_groups() {
  static const std::vector<BuiltinGroup> groups{
      group_with("", "v1",
                 "Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate "
                 "ReplicationController ResourceQuota Secret Service ServiceAccount",
                 "ComponentStatus Namespace Node PersistentVolume"),
      group_with("admissionregistration.k8s.io", "v1", "",
                 "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration "
                 "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"),
      group_with("apiextensions.k8s.io", "v1", "", "CustomResourceDefinition"),
      group_with("apiregistration.k8s.io", "v1", "", "APIService"),
      group_with("apps", "v1", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""),
      group_with("autoscaling", "v2", "HorizontalPodAutoscaler", ""),
      group_with("batch", "v1", "CronJob Job", ""),
      group_with("coordination.k8s.io", "v1", "Lease LeaseCandidate", ""),
      group_with("discovery.k8s.io", "v1", "EndpointSlice", ""),
      group_with("flowcontrol.apiserver.k8s.io", "v1", "", "FlowSchema PriorityLevelConfiguration"),
      group_with("networking.k8s.io", "v1", "Ingress NetworkPolicy", "IPAddress IngressClass ServiceCIDR"),
      group_with("node.k8s.io", "v1", "", "RuntimeClass"),
      group_with("policy", "v1", "PodDisruptionBudget", ""),
      group_with("rbac.authorization.k8s.io", "v1", "Role RoleBinding", "ClusterRole ClusterRoleBinding"),
      group_with("scheduling.k8s.io", "v1", "", "PriorityClass"),
      group_with("storage.k8s.io", "v1", "CSIStorageCapacity",
                 "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"),
  };
  return groups;
}

}  // namespace

bool BuiltinGroup::has(std::string_view kind) const {
  return std::find(namespaced.begin(), namespaced.end(), kind) != namespaced.end() || is_cluster_wide(kind);
}

bool BuiltinGroup::is_cluster_wide(std::string_view kind) const {
  return std::find(cluster_wide.begin(), cluster_wide.end(), kind) != cluster_wide.end();
}

std::string BuiltinGroup::suggest_kind(std::string_view kind) const {
  std::vector<std::string> kinds = namespaced;
  kinds.insert(kinds.end(), cluster_wide.begin(), cluster_wide.end());
  return suggest(kind, kinds);
}

const BuiltinGroup* builtin_group(std::string_view name) {
  for (const BuiltinGroup& group : builtin_groups()) {
    if (group.name == name) return &group;
  }
  return nullptr;
}

std::string usual_api_version(std::string_view kind) {
  for (const BuiltinGroup& group : builtin_groups()) {
    if (group.has(kind)) return fmt::format("{}{}{}", group.name, group.name.empty() ? "" : "/", group.version);
  }
  return {};
}

}  // namespace graft::kubernetes
