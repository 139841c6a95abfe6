# A VPC with two subnets, and a ConfigMap that tells the cluster their ids.
# It applies to an empty account, and to one where another tool has made some of it.
apiVersion: graft.dev/v1alpha1
kind: Stack
metadata: {name: network}
spec:
  vars: {team: net}
  resources:
    - id: vpc
      type: aws_vpc
      fields:
        cidr_block: 10.0.0.0/16
        tags: {Name: prod, team: "${vars.team}"}
    - id: subnet_a
      type: aws_subnet
      fields: {vpc_id: "${vpc.id}", cidr_block: 10.0.0.0/24, availability_zone: us-east-1a}
    - id: subnet_b
      type: aws_subnet
      fields: {vpc_id: "${vpc.id}", cidr_block: 10.0.1.0/24, availability_zone: us-east-1b}
    - id: export
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: network, namespace: default}
        data:
          vpc_id: ${vpc.id}
          subnet_ids: ${subnet_a.id},${subnet_b.id}
  outputs:
    vpc_id: ${vpc.id}
