# See aws.yaml for the notation.

vault_approle_auth_backend_role: {backend: "${vault_auth_backend.path}", role_name: app}
vault_auth_backend: {type: approle, path: $N}
vault_aws_secret_backend: {path: $N-aws}
vault_aws_secret_backend_role: {backend: "${vault_aws_secret_backend.path}", name: app, credential_type: iam_user, policy_arns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}
vault_consul_secret_backend: {path: $N-consul, address: "127.0.0.1:1", token: sweep-secret}
vault_consul_secret_backend_role: {backend: "${vault_consul_secret_backend.path}", name: app, consul_policies: [a]}
vault_database_secret_backend_connection: {backend: "${vault_database_secrets_mount.path}", name: main, verify_connection: false, allowed_roles: ["*"], postgresql: {connection_url: "postgres://127.0.0.1:1/a"}}
vault_database_secret_backend_role: {backend: "${vault_database_secrets_mount.path}", name: app, db_name: "${vault_database_secret_backend_connection.name}", creation_statements: [select 1]}
vault_database_secrets_mount: {path: $N-database}
vault_generic_endpoint: {path: sys/policies/password/$N-raw, data_json: '{"policy":"length=9\nrule \"charset\" {charset=\"abc\"}"}'}
vault_generic_secret: {path: "${vault_mount.path}/generic", data_json: '{"k":"sweep-secret"}'}
vault_github_auth_backend: {path: $N-github, organization: a, organization_id: 1}
vault_github_team: {backend: "${vault_github_auth_backend.path}", team: staff, policies: [a]}
vault_github_user: {backend: "${vault_github_auth_backend.path}", user: ann, policies: [a]}
vault_identity_entity: {name: $N}
vault_identity_entity_alias: {name: ann, canonical_id: "${vault_identity_entity.id}", mount_accessor: "${vault_auth_backend.accessor}"}
vault_identity_group: {name: $N, type: external}
vault_identity_group_alias: {name: staff, canonical_id: "${vault_identity_group.id}", mount_accessor: "${vault_jwt_auth_backend.accessor}"}
vault_identity_oidc_assignment: {}
vault_identity_oidc_client: {}
vault_identity_oidc_key: {}
vault_identity_oidc_provider: {}
vault_identity_oidc_role: {key: "${vault_identity_oidc_key.name}"}
vault_identity_oidc_scope: {}
vault_jwt_auth_backend:
  path: $N-jwt
  jwt_validation_pubkeys: ["-----BEGIN PUBLIC KEY-----\nMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEEVs/o5+uQbTjL3chynL4wXgUg2R9\nq9UU8I5mEovUf86QZ7kOBIjJwqnzD1omageEHWwHdBO6B+dFabmdT9POxg==\n-----END PUBLIC KEY-----"]
vault_jwt_auth_backend_role: {backend: "${vault_jwt_auth_backend.path}", role_name: app, role_type: jwt, user_claim: sub, bound_subject: a}
vault_kubernetes_secret_backend: {path: $N-kubernetes, kubernetes_host: "https://127.0.0.1:1", disable_local_ca_jwt: true}
vault_kubernetes_secret_backend_role: {backend: "${vault_kubernetes_secret_backend.path}", name: app, allowed_kubernetes_namespaces: [a], service_account_name: a}
vault_kv_secret: {path: "${vault_mount.path}/app", data_json: '{"k":"sweep-secret"}'}
vault_kv_secret_v2: {mount: secret, data_json: '{"k":"sweep-secret"}'}
vault_ldap_auth_backend: {path: $N-ldap, url: "ldap://127.0.0.1:1"}
vault_ldap_auth_backend_group: {backend: "${vault_ldap_auth_backend.path}", groupname: staff, policies: [a]}
vault_ldap_auth_backend_user: {backend: "${vault_ldap_auth_backend.path}", username: ann, policies: [a]}
vault_mount: {path: $N, type: kv}
vault_okta_auth_backend: {path: $N-okta, organization: a}
vault_okta_auth_backend_group: {path: "${vault_okta_auth_backend.path}", group_name: staff, policies: [a]}
vault_password_policy: {policy: "length=9\nrule \"charset\" {charset=\"abc\"}"}
vault_policy: {policy: 'path "a/*" { capabilities = ["read"] }'}
vault_quota_rate_limit: {path: "${vault_mount.path}/", rate: 1000}

# Further mounts, for the types that need one of their kind.
vault_mount.pki: {path: $N-pki, type: pki}
vault_mount.ssh: {path: $N-ssh, type: ssh}
vault_mount.transit: {path: $N-transit, type: transit}
vault_auth_backend.aws: {type: aws, path: $N-aws}
vault_auth_backend.kubernetes: {type: kubernetes, path: $N-kubernetes}
vault_aws_auth_backend_role: {backend: "${vault_auth_backend.aws.path}", role: app, bound_iam_principal_arns: ["arn:aws:iam::123456789012:role/app"], resolve_aws_unique_ids: false}
vault_kubernetes_auth_backend_config: {backend: "${vault_auth_backend.kubernetes.path}", kubernetes_host: "https://127.0.0.1:1", disable_local_ca_jwt: true}
vault_kubernetes_auth_backend_role: {backend: "${vault_auth_backend.kubernetes.path}", role_name: app, bound_service_account_names: [a], bound_service_account_namespaces: [a]}
vault_pki_secret_backend_config_urls: {backend: "${vault_mount.pki.path}", issuing_certificates: ["http://127.0.0.1:1/ca"]}
vault_pki_secret_backend_role: {backend: "${vault_mount.pki.path}", name: app}
vault_ssh_secret_backend_role: {backend: "${vault_mount.ssh.path}", name: app, key_type: otp, default_user: a, cidr_list: 10.0.0.0/8}
vault_token_auth_backend_role: {role_name: $N}
vault_transit_secret_backend_key: {backend: "${vault_mount.transit.path}", name: app}
