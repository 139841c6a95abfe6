# A kro definition, which graft reads in place of sending it to the cluster. See docs/kro.md.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: team
spec:
  schema:
    group: example.com
    apiVersion: v1alpha1
    kind: Team
    spec:
      contact: string | required=true pattern="^[^@]+@[^@]+$"
      stages: '[]string | default=["dev"] minItems=1 uniqueItems=true'
      quota:
        enabled: boolean | default=true
        pods: integer | default=20 minimum=1
    status:
      namespace: ${space.metadata.name}
  resources:
    - id: space
      template:
        apiVersion: v1
        kind: Namespace
        metadata:
          name: team-${schema.metadata.name}
          annotations:
            example.com/contact: ${schema.spec.contact}
      lifecycle: {delete: abandon} # the team's work outlives its entry here
    - id: deployers
      forEach:
        - stage: ${schema.spec.stages}
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: deploy-${stage}
          namespace: ${space.metadata.name}
    - id: quota
      includeWhen:
        - ${schema.spec.quota.enabled}
      template:
        apiVersion: v1
        kind: ResourceQuota
        metadata:
          name: team
          namespace: ${space.metadata.name}
        spec:
          hard:
            pods: ${string(schema.spec.quota.pods)}
