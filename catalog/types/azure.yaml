azurerm_resource_group:
  keys:
    - {fields: [name], import: "/subscriptions/{@account}/resourceGroups/{name}"}
  holds_data: true  # deleting it deletes all that is in it
  compare: {name: any_case}

azurerm_kubernetes_cluster:
  keys:
    - fields: [resource_group_name, name]
      import: "/subscriptions/{@account}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerService/managedClusters/{name}"
  holds_data: true
  compare:
    name: any_case
    resource_group_name: any_case
    kubernetes_version: version
    default_node_pool.orchestrator_version: version
  unreadable: [default_node_pool.temporary_name_for_rotation]

azurerm_kubernetes_cluster_node_pool:
  keys:
    - {fields: [kubernetes_cluster_id, name], import: "{kubernetes_cluster_id}/agentPools/{name}"}
  compare: {kubernetes_cluster_id: any_case, orchestrator_version: version}
  options: [temporary_name_for_rotation]
