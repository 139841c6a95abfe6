# The same for the providers of servers.

kubernetes_manifest:
  keys:
    - fields: []
      given: [manifest.apiVersion, manifest.kind, manifest.metadata.namespace, manifest.metadata.name]
      import: "apiVersion={manifest.apiVersion},kind={manifest.kind},namespace={manifest.metadata.namespace},name={manifest.metadata.name}"
    - fields: []
      given: [manifest.apiVersion, manifest.kind, manifest.metadata.name]
      import: "apiVersion={manifest.apiVersion},kind={manifest.kind},name={manifest.metadata.name}"
  witnesses:
    manifest: {field: object, as: part}
  one_of: [[manifest, object]]  # the provider works out the second from the first
  options: [computed_fields, field_manager, wait, wait_for]
  missing: ["\" not found"]
kubernetes_service_account: &account {missing: ["\" not found"]}
kubernetes_service_account_v1: *account

vault_identity_entity:
  keys:
    - fields: [name]
      search: {data: vault_identity_entity, with: {entity_name: "{name}"}, take: "{item.id}", missing: [no Identity Entity found]}
  renamable: [name]
vault_identity_group:
  keys:
    - fields: [name]
      search: {data: vault_identity_group, with: {group_name: "{name}"}, take: "{item.id}", missing: [no Identity Group found]}
  renamable: [name]
vault_identity_entity_alias:
  keys:
    - fields: [mount_accessor, name]
      search:
        data: vault_identity_entity
        with: {alias_name: "{name}", alias_mount_accessor: "{mount_accessor}"}
        each: aliases
        take: "{item.id}"
        missing: [no Identity Entity found]
vault_identity_group_alias:
  keys:
    - fields: [mount_accessor, name]
      search:
        data: vault_identity_group
        with: {alias_name: "{name}", alias_mount_accessor: "{mount_accessor}"}
        take: "{item.alias_id}"
        missing: [no Identity Group found]

vault_identity_oidc_assignment: {ids: ["identity/oidc/assignment/{name}"], importable: false, unreadable: [name]}
vault_identity_oidc_client: {ids: ["identity/oidc/client/{name}"], importable: false, unreadable: [name]}
vault_identity_oidc_provider: {ids: ["identity/oidc/provider/{name}"], importable: false, unreadable: [name]}
vault_identity_oidc_scope: {ids: ["identity/oidc/scope/{name}"]}
vault_kubernetes_secret_backend_role: {ids: ["{backend}/roles/{name}"]}
vault_password_policy: {missing: [Vault response was nil]}
