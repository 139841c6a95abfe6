# What `graft install --serve kro` adds.
crd:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: resourcegraphdefinitions.kro.run}
  spec:
    group: kro.run
    scope: Cluster
    names:
      kind: ResourceGraphDefinition
      listKind: ResourceGraphDefinitionList
      plural: resourcegraphdefinitions
      singular: resourcegraphdefinition
      shortNames: [rgd]
    versions:
      - name: v1alpha1
        served: true
        storage: true
        subresources: {status: {}}
        additionalPrinterColumns:
          - {name: APIVersion, type: string, jsonPath: .spec.schema.apiVersion}
          - {name: Kind, type: string, jsonPath: .spec.schema.kind}
          - {name: State, type: string, jsonPath: .status.state}
          - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message', priority: 1}
          - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        schema:
          openAPIV3Schema:
            type: object
            description: Defines a kind, and the resources that each of its instances stands for.
            required: [spec]
            properties:
              # Unknown keys are kept, so that graft can name them in the status.
              spec:
                type: object
                description: The kind and its resources.
                x-kubernetes-preserve-unknown-fields: true
                required: [schema]
                properties:
                  schema:
                    type: object
                    description: The kind's names, the fields of its spec, and the expressions of its status.
                    x-kubernetes-preserve-unknown-fields: true
                    required: [apiVersion, kind]
                    # Another value would be another CRD, and the instances of the first would have no definition.
                    properties:
                      apiVersion:
                        type: string
                        description: The instances' version, such as v1alpha1.
                        pattern: ^[a-z][a-z0-9]*$
                        maxLength: 63
                        x-kubernetes-validations: &fixed [{rule: self == oldSelf, message: it cannot be changed}]
                      kind:
                        type: string
                        description: The instances' kind.
                        pattern: ^[A-Z][A-Za-z0-9]*$
                        maxLength: 59
                        x-kubernetes-validations: *fixed
                      group:
                        type: string
                        description: The instances' API group.
                        default: kro.run
                        pattern: ^[a-z0-9][-a-z0-9.]*$
                        maxLength: 190
                        x-kubernetes-validations: *fixed
                      scope:
                        type: string
                        description: Whether instances are in namespaces. Those that are not have the controller's rights.
                        default: Namespaced
                        enum: [Namespaced, Cluster]
                        x-kubernetes-validations: *fixed
                  resources:
                    type: array
                    description: Each has an id, and a template or an externalRef.
                    items: {type: object, x-kubernetes-preserve-unknown-fields: true}
              status:
                type: object
                description: Its state, Active or Inactive, and the conditions Ready, Reconciling and Stalled.
                x-kubernetes-preserve-unknown-fields: true

rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list, watch, create, patch, delete]}
  # The instances in kro's own group. Another group needs a role of its own.
  - {apiGroups: [kro.run], resources: ["*"], verbs: [get, list, watch, create, patch, delete]}
