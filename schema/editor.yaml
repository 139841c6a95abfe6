# What the schema for editors adds to the CRD's (catalog/controller/stack.yaml). The CRD takes any key, so that graft
# can report a wrong one; an editor should flag it. `make schema` merges the two into stack.schema.json.

$schema: http://json-schema.org/draft-07/schema#
title: graft Stack
required: [apiVersion, kind, spec]
additionalProperties: false

definitions:
  text: &text {type: [string, number, boolean]}  # an unquoted scalar keeps its text
  expression: {type: string, pattern: '\$\{'}
  condition: {anyOf: [{type: boolean}, &expression {$ref: "#/definitions/expression"}]}
  conditions: {anyOf: [&condition {$ref: "#/definitions/condition"}, {type: array, items: *condition}]}
  iterator: {type: object, minProperties: 1, maxProperties: 1}

  # Each of these may also be one whole expression, which `pattern` checks and which the other keywords ignore.
  cluster:
    <<: &closed_map {type: [object, string], pattern: '\$\{', additionalProperties: false}
    description: A Kubernetes cluster, by a context, a kubeconfig, a Secret or a server.
    properties:
      context: {<<: *text, description: A context of the kubeconfig.}
      kubeconfig: {type: string, description: The path of a kubeconfig.}
      kubeconfigSecret:
        <<: *closed_map
        description: A Secret of the default cluster that holds a kubeconfig.
        required: [name]
        properties: {name: *text, namespace: *text, key: *text}
      namespace: {<<: *text, description: The namespace for objects that name none.}
      server: {type: string, description: The API server's URL.}
      certificateAuthorityData: {type: string, description: The server's certificate authority in base64.}
      exec: {type: [object, string], description: "A credential plugin, as in a kubeconfig.", required: [command]}
  target:
    <<: *closed_map
    properties:
      provider: {type: string, description: "A Terraform provider's name, such as aws or google-beta."}
      account: {<<: *text, description: "The account, project or subscription that the credentials must lead to."}
      config: {type: [object, string], description: The provider's own settings.}
      kubernetes: {$ref: "#/definitions/cluster"}

properties:
  apiVersion: {const: graft.dev/v1alpha1}
  kind: {const: Stack}
  metadata:
    properties:
      name: {<<: *text, pattern: '^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$', maxLength: 253}
      namespace: *text
  spec:
    additionalProperties: false
    properties:
      providers:
        additionalProperties:
          type: [string, number, object]
          additionalProperties: false
          properties: {source: {type: string}, version: *text}
      targets: {additionalProperties: {$ref: "#/definitions/target"}}
      resources:
        items:
          additionalProperties: false
          oneOf:
            - required: [template]
            - required: [type]
            - required: [data]
            - required: [terraformState]
            - required: [module]
          dependencies: {fields: {anyOf: [{required: [type]}, {required: [data]}]}, find: [type]}
          properties:
            id: {<<: *text, pattern: '^[-.A-Za-z0-9_]+$'}
            template: &open_map {type: [object, string], pattern: '\$\{'}
            fields: *open_map
            find:
              <<: *closed_map
              minProperties: 1
              maxProperties: 1
              properties:
                id: {<<: *text, description: The id as `terraform import` takes it.}
                tags: {<<: *open_map, description: Tags that the object has.}
            terraformState:
              <<: *closed_map
              minProperties: 1
              maxProperties: 1
              properties:
                path: {type: string, description: A state file.}
                dir: {type: string, description: "A Terraform folder, whose backend is read with `state pull`."}
                s3: {<<: *open_map, description: An object in S3., required: [bucket, key]}
                secret: {<<: *open_map, description: A Secret of Terraform's Kubernetes backend., required: [name]}
            module:
              <<: *closed_map
              properties:
                source: {type: string, description: "A local, git or registry source."}
                version: {<<: *text, description: A registry module's version.}
                inline: {type: string, description: The module's HCL.}
                vars: {<<: *open_map, description: The module's variables.}
                tfvars: {type: [array, string], description: Texts of .tfvars files.}
                env: {<<: *open_map, description: Environment variables for its run.}
                backend: {<<: *open_map, description: "Where its state is kept, if not beside the ledger."}
                workspace: {<<: *text, description: The value of terraform.workspace.}
                imports: {<<: *open_map, description: "Import ids, by address."}
            lifecycle: &lifecycle
              type: object
              additionalProperties: false
              properties:
                role:
                  enum: [owner, donor, adopter, watcher, contributor]
                  description: Sets create, update and delete at once. A key beside it overrides it.
                create:
                  enum: [always, once, never]
                  description: With once it is never made again. With never a missing object is waited for.
                update: {enum: [always, never], description: "With never, differences are only reported."}
                delete:
                  enum: [always, release, restore, abandon]
                  description: What happens when it leaves the stack. By default graft deletes only what it created.
                adopt: {type: boolean, description: "If false, an object that the stack did not create is an error."}
                replace:
                  enum: [never, whenNeeded, createFirst, always]
                  description: Whether it may be deleted and made again. With never, an immutable change is an error.
                conflict: {enum: [take, fail], description: For a Kubernetes field that another manager holds.}
                takeover: {type: boolean, description: Whether graft inherits the fields of the tool that applied it before.}
                exclusive:
                  type: [array, string]
                  items: {type: string}
                  description: Paths of collections that hold the declared entries and no others.
                initial:
                  type: [array, string]
                  items: {type: string}
                  description: Paths of fields that are set at creation and never enforced.
                tags: {enum: [merge, exclusive], description: "With exclusive, undeclared cloud tags are removed."}
                takeover: {type: boolean, description: Whether the earlier tool's undeclared fields are removed.}
                cascade: {type: boolean, description: Whether a Namespace or CRD may be deleted with others' objects.}
            dependsOn: {type: [array, string], items: *text}
            includeWhen: &conditions {allOf: [{$ref: "#/definitions/conditions"}]}
            readyWhen: *conditions
            forEach: {anyOf: [&iterator {$ref: "#/definitions/iterator"}, {type: array, items: *iterator}]}
      lifecycle: *lifecycle
