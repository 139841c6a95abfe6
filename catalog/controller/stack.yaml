# The CRD of Stack. The server keeps unknown keys, so that graft can report them: a misspelt `lifecycle` that was
# silently dropped could delete something.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stacks.graft.dev
  labels: {app.kubernetes.io/name: graft}
spec:
  group: graft.dev
  scope: Namespaced
  names: {kind: Stack, listKind: StackList, plural: stacks, singular: stack, categories: [graft]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Resources, type: integer, jsonPath: .status.resources.total}
        - {name: Failed, type: integer, jsonPath: .status.resources.failed}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Plan, type: string, priority: 1, jsonPath: .status.plan.id}
        - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      schema:
        openAPIV3Schema:
          description: Kubernetes objects and cloud resources that graft keeps as declared, whether or not they exist.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: The declaration. A string may hold CEL expressions, as in ${vpc.id}.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                vars:
                  description: Values that expressions read as vars.NAME.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                lifecycle:
                  description: Defaults for the lifecycle of every resource.
                  x-kubernetes-preserve-unknown-fields: true
                wait: {type: boolean, description: "If true, every object has to be ready before its dependants and the Stack are."}
                catalog:
                  description: Entries for cloud types, by type, which outrank the built-in ones. Only for a trusted Stack.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                providers:
                  description: Version constraints of Terraform providers, by name or by source address.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                targets:
                  description: The clusters and cloud accounts that resources may name, by name.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                resources:
                  description: What the stack holds. Each has exactly one of template, type, data, terraformState and module.
                  type: array
                  items:
                    type: object
                    required: [id]
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      id: {type: string, description: The name by which expressions and the status refer to it.}
                      target: {type: string, description: A key of spec.targets.}
                      type: {type: string, description: "A resource type of a Terraform provider, such as aws_vpc."}
                      data: {type: string, description: "A data source of a Terraform provider, which is only read."}
                      template: {description: A Kubernetes manifest., x-kubernetes-preserve-unknown-fields: true}
                      fields:
                        description: The declared fields of a type, or the arguments of a data source.
                        x-kubernetes-preserve-unknown-fields: true
                      find:
                        description: How to look for a type's object, by id or by tags.
                        x-kubernetes-preserve-unknown-fields: true
                      terraformState:
                        description: A Terraform state to read, by path, s3, secret or dir.
                        x-kubernetes-preserve-unknown-fields: true
                      module:
                        description: A Terraform module, by source or inline, that adopts what exists.
                        x-kubernetes-preserve-unknown-fields: true
                      lifecycle:
                        description: >-
                          What graft may do to it: role, create, update, delete, adopt, replace, conflict, takeover,
                          exclusive, initial, tags and cascade.
                        x-kubernetes-preserve-unknown-fields: true
                      dependsOn:
                        description: The ids of resources that come first, beside those that it refers to.
                        x-kubernetes-preserve-unknown-fields: true
                      includeWhen:
                        description: Expressions that must all hold for it to be in the stack.
                        x-kubernetes-preserve-unknown-fields: true
                      readyWhen:
                        description: Expressions that must all hold before it counts as ready.
                        x-kubernetes-preserve-unknown-fields: true
                      forEach:
                        description: Names with lists. It is repeated for each combination of their items.
                        x-kubernetes-preserve-unknown-fields: true
                outputs:
                  description: Values to publish in status.outputs.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                suspend: {type: boolean, description: "While true, nothing is read, written or torn down."}
                approval:
                  description: With manual, nothing is written until the annotation graft.dev/approve holds status.plan.id.
                  type: string
                  enum: [automatic, manual]
                serviceAccountName:
                  description: The ServiceAccount of this namespace as which Kubernetes is read and written.
                  type: string
            status:
              description: What the controller last found.
              type: object
              default: {observedGeneration: -1}  # or kstatus would take a new Stack for a ready one
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that this status is about.}
                conditions:
                  description: Ready, Reconciling and Stalled.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
                resources:
                  description: How many resources there are, and how they stand.
                  type: object
                  properties:
                    total: {type: integer}
                    ready: {type: integer}
                    waiting: {type: integer}
                    failed: {type: integer}
                failures:
                  description: The first 100 failures, the gravest first.
                  type: array
                  items:
                    type: object
                    properties:
                      id: {type: string}
                      reason: {type: string}
                      message: {type: string}
                outputs:
                  description: The values of spec.outputs, with secrets masked.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                plan:
                  description: The plan that awaits approval.
                  type: object
                  properties:
                    id: {type: string, description: What the annotation graft.dev/approve has to hold.}
                    summary: {type: string}
                    changes: {type: array, items: {type: string}}
                lastApprovedPlan: {type: string, description: The id of the last plan that was approved and begun.}
