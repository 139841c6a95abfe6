# See aws.yaml for the notation. The cluster has no controllers, so nothing is waited for.

.in_namespace: &app {name: app, namespace: "${kubernetes_namespace_v1.id}"}
.rule: &rule [{api_groups: [""], resources: [pods], verbs: [get]}]
.subject: &subject [{kind: User, name: ann}]
.pods: &pods {metadata: {labels: {app: a}}, spec: {container: [{name: a, image: "a:1"}]}}
.selector: &selector {match_labels: {app: a}}

kubernetes_cluster_role_binding_v1: {metadata: {name: $N}, subject: *subject, role_ref: {api_group: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}
kubernetes_cluster_role_v1: {metadata: {name: $N}, rule: *rule}
kubernetes_config_map_v1: {metadata: *app, data: {k: v}}
kubernetes_daemon_set_v1: {metadata: *app, wait_for_rollout: false, spec: {selector: *selector, template: *pods}}
kubernetes_deployment_v1: {metadata: *app, wait_for_rollout: false, spec: {selector: *selector, template: *pods}}
kubernetes_ingress_class_v1: {metadata: {name: $N}, spec: {controller: example.com/a}}
kubernetes_ingress_v1: {metadata: *app, spec: {default_backend: {service: {name: a, port: {number: 80}}}}}
kubernetes_limit_range_v1: {metadata: *app, spec: {limit: [{type: Pod, max: {cpu: "1"}}]}}
kubernetes_manifest: {manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: $N, namespace: default}, data: {k: v}}}
kubernetes_namespace_v1: {metadata: {name: $N}}
kubernetes_network_policy_v1: {metadata: *app, spec: {pod_selector: *selector, policy_types: [Ingress]}}
kubernetes_pod_disruption_budget_v1: {metadata: *app, spec: {min_available: "1", selector: *selector}}
kubernetes_priority_class_v1: {metadata: {name: $N}, value: 5}
kubernetes_role_binding_v1: {metadata: *app, subject: *subject, role_ref: {api_group: rbac.authorization.k8s.io, kind: Role, name: app}}
kubernetes_role_v1: {metadata: *app, rule: *rule}
kubernetes_secret_v1: {metadata: *app, data: {k: sweep-secret}}
kubernetes_service_account_v1: {metadata: *app}
kubernetes_service_v1: {metadata: *app, spec: {selector: {app: a}, port: [{port: 80}]}}
kubernetes_storage_class_v1: {metadata: {name: $N}, storage_provisioner: example.com/a}
