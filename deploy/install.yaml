apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stacks.graft.dev
  labels:
    app.kubernetes.io/name: graft
    graft.dev/served: "true"
spec:
  group: graft.dev
  names:
    kind: Stack
    categories:
    - graft
    listKind: StackList
    plural: stacks
    singular: stack
  scope: Namespaced
  versions:
  - name: v1alpha1
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Resources
      type: integer
      jsonPath: .status.resources.total
    - name: Failed
      type: integer
      jsonPath: .status.resources.failed
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Plan
      type: string
      jsonPath: .status.plan.id
      priority: 1
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
    schema:
      openAPIV3Schema:
        type: object
        description: Kubernetes objects and cloud resources that graft keeps as declared, whether or not they exist.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            description: The declaration. A string may hold CEL expressions, as in ${vpc.id}.
            properties:
              targets:
                type: object
                description: The clusters and cloud accounts that resources may name, by name.
                x-kubernetes-preserve-unknown-fields: true
              resources:
                type: array
                description: What the stack holds. Each has exactly one of template, type, data, terraformState and module.
                items:
                  type: object
                  properties:
                    id:
                      type: string
                      description: The name by which expressions and the status refer to it.
                    type:
                      type: string
                      description: A resource type of a Terraform provider, such as aws_vpc.
                    target:
                      type: string
                      description: A key of spec.targets.
                    data:
                      type: string
                      description: A data source of a Terraform provider, which is only read.
                    dependsOn:
                      description: The ids of resources that come first, beside those that it refers to.
                      x-kubernetes-preserve-unknown-fields: true
                    fields:
                      description: The declared fields of a type, or the arguments of a data source.
                      x-kubernetes-preserve-unknown-fields: true
                    find:
                      description: How to look for a type's object, by id or by tags.
                      x-kubernetes-preserve-unknown-fields: true
                    forEach:
                      description: Names with lists. It is repeated for each combination of their items.
                      x-kubernetes-preserve-unknown-fields: true
                    includeWhen:
                      description: Expressions that must all hold for it to be in the stack.
                      x-kubernetes-preserve-unknown-fields: true
                    lifecycle:
                      description: 'What graft may do to it: role, create, update, delete, adopt, replace, conflict, takeover, exclusive, initial, tags and cascade.'
                      x-kubernetes-preserve-unknown-fields: true
                    module:
                      description: A Terraform module, by source or inline, that adopts what exists.
                      x-kubernetes-preserve-unknown-fields: true
                    readyWhen:
                      description: Expressions that must all hold before it counts as ready.
                      x-kubernetes-preserve-unknown-fields: true
                    template:
                      description: A Kubernetes manifest.
                      x-kubernetes-preserve-unknown-fields: true
                    terraformState:
                      description: A Terraform state to read, by path, s3, secret or dir.
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - id
                  x-kubernetes-preserve-unknown-fields: true
              approval:
                type: string
                description: With manual, nothing is written until the annotation graft.dev/approve holds status.plan.id.
                enum:
                - automatic
                - manual
              catalog:
                type: object
                description: Entries for cloud types, by type, which outrank the built-in ones. Only for a trusted Stack.
                x-kubernetes-preserve-unknown-fields: true
              lifecycle:
                description: Defaults for the lifecycle of every resource.
                x-kubernetes-preserve-unknown-fields: true
              outputs:
                type: object
                description: Values to publish in status.outputs.
                x-kubernetes-preserve-unknown-fields: true
              providers:
                type: object
                description: Version constraints of Terraform providers, by name or by source address.
                x-kubernetes-preserve-unknown-fields: true
              serviceAccountName:
                type: string
                description: The ServiceAccount of this namespace as which Kubernetes is read and written.
              suspend:
                type: boolean
                description: While true, nothing is read, written or torn down.
              vars:
                type: object
                description: Values that expressions read as vars.NAME.
                x-kubernetes-preserve-unknown-fields: true
              wait:
                type: boolean
                description: If true, every object has to be ready before its dependants and the Stack are.
            x-kubernetes-preserve-unknown-fields: true
          status:
            type: object
            default:
              observedGeneration: -1
            description: What the controller last found.
            properties:
              resources:
                type: object
                description: How many resources there are, and how they stand.
                properties:
                  failed:
                    type: integer
                  ready:
                    type: integer
                  total:
                    type: integer
                  waiting:
                    type: integer
              conditions:
                type: array
                description: Ready, Reconciling and Stalled.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    lastTransitionTime:
                      type: string
                      format: date-time
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    reason:
                      type: string
                    status:
                      type: string
                  required:
                  - type
                  - status
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              failures:
                type: array
                description: The first 100 failures, the gravest first.
                items:
                  type: object
                  properties:
                    id:
                      type: string
                    message:
                      type: string
                    reason:
                      type: string
              lastApprovedPlan:
                type: string
                description: The id of the last plan that was approved and begun.
              observedGeneration:
                type: integer
                description: The generation that this status is about.
                format: int64
              outputs:
                type: object
                description: The values of spec.outputs, with secrets masked.
                x-kubernetes-preserve-unknown-fields: true
              plan:
                type: object
                description: The plan that awaits approval.
                properties:
                  id:
                    type: string
                    description: What the annotation graft.dev/approve has to hold.
                  changes:
                    type: array
                    items:
                      type: string
                  summary:
                    type: string
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: v1
kind: Namespace
metadata:
  name: graft-system
  labels:
    app.kubernetes.io/name: graft
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: graft
  namespace: graft-system
  labels:
    app.kubernetes.io/name: graft
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: graft
  namespace: graft-system
  labels:
    app.kubernetes.io/name: graft
rules:
- resources:
  - secrets
  apiGroups:
  - ""
  verbs:
  - get
  - list
  - create
  - update
  - delete
- resources:
  - leases
  apiGroups:
  - coordination.k8s.io
  verbs:
  - get
  - create
  - update
- resources:
  - serviceaccounts
  apiGroups:
  - ""
  resourceNames:
  - graft-uninstall
  verbs:
  - create
  - patch
- resources:
  - serviceaccounts/token
  apiGroups:
  - ""
  resourceNames:
  - graft-uninstall
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: graft
  namespace: graft-system
  labels:
    app.kubernetes.io/name: graft
roleRef:
  kind: Role
  name: graft
  apiGroup: rbac.authorization.k8s.io
subjects:
- kind: ServiceAccount
  name: graft
  namespace: graft-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: graft
  labels:
    app.kubernetes.io/name: graft
rules:
- resources:
  - namespaces
  apiGroups:
  - ""
  verbs:
  - get
  - list
  - watch
- resources:
  - events
  apiGroups:
  - ""
  verbs:
  - create
- resources:
  - serviceaccounts
  apiGroups:
  - ""
  verbs:
  - impersonate
- resources:
  - configmaps
  apiGroups:
  - ""
  resourceNames:
  - ack-role-account-map
  verbs:
  - get
- resources:
  - customresourcedefinitions
  apiGroups:
  - apiextensions.k8s.io
  verbs:
  - get
  - list
  - watch
- resources:
  - clusterrolebindings
  - clusterroles
  apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - graft-uninstall
  verbs:
  - create
  - patch
- resources:
  - stacks
  apiGroups:
  - graft.dev
  verbs:
  - get
  - list
  - watch
  - patch
- resources:
  - stacks/status
  apiGroups:
  - graft.dev
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: graft
  labels:
    app.kubernetes.io/name: graft
roleRef:
  kind: ClusterRole
  name: graft
  apiGroup: rbac.authorization.k8s.io
subjects:
- kind: ServiceAccount
  name: graft
  namespace: graft-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: graft-trusted-stacks
  labels:
    app.kubernetes.io/name: graft
rules:
- resources:
  - configmaps
  - namespaces
  - persistentvolumeclaims
  - secrets
  - serviceaccounts
  - services
  apiGroups:
  - ""
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- resources:
  - daemonsets
  - deployments
  - statefulsets
  apiGroups:
  - apps
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- resources:
  - cronjobs
  - jobs
  apiGroups:
  - batch
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- resources:
  - ingresses
  - networkpolicies
  apiGroups:
  - networking.k8s.io
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- resources:
  - '*'
  apiGroups:
  - '*'
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: graft-trusted-stacks
  labels:
    app.kubernetes.io/name: graft
roleRef:
  kind: ClusterRole
  name: graft-trusted-stacks
  apiGroup: rbac.authorization.k8s.io
subjects:
- kind: ServiceAccount
  name: graft
  namespace: graft-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: graft-view-stacks
  labels:
    app.kubernetes.io/name: graft
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- resources:
  - stacks
  apiGroups:
  - graft.dev
  verbs:
  - get
  - list
  - watch
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: graft
  namespace: graft-system
  labels:
    app.kubernetes.io/instance: graft
    app.kubernetes.io/name: graft
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: graft
      app.kubernetes.io/name: graft
  template:
    metadata:
      annotations:
        prometheus.io/port: "8080"
        prometheus.io/scrape: "true"
      labels:
        app.kubernetes.io/instance: graft
        app.kubernetes.io/name: graft
    spec:
      containers:
      - name: controller
        resources:
          limits:
            memory: 2Gi
          requests:
            cpu: 100m
            memory: 512Mi
        args:
        - controller
        - --listen=:8080
        env:
        - name: HOME
          value: /tmp
        - name: XDG_CACHE_HOME
          value: /tmp/cache
        image: graft:0.1.0
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 20
          timeoutSeconds: 5
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: scratch
          mountPath: /tmp
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: graft
      terminationGracePeriodSeconds: 30
      volumes:
      - name: scratch
        emptyDir: {}
