# Manifests as ACK takes them. graft apply -f examples/ack --stack shop
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPC
metadata:
  name: shop
spec:
  cidrBlocks: [10.20.0.0/16]
  tags:
    - {key: Name, value: shop}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: shop-a
spec:
  vpcRef:
    from: {name: shop}
  cidrBlock: 10.20.0.0/24
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: SecurityGroup
metadata:
  name: web
spec:
  name: web
  description: HTTPS from the office
  vpcRef:
    from: {name: shop}
  ingressRules:
    - ipProtocol: tcp
      fromPort: 443
      toPort: 443
      ipRanges:
        - {cidrIP: 192.0.2.0/24, description: office}
---
apiVersion: services.k8s.aws/v1alpha1
kind: FieldExport
metadata:
  name: shop-subnet
spec:
  from:
    resource: {group: ec2.services.k8s.aws, kind: Subnet, name: shop-a}
    path: .status.subnetID
  to: {kind: configmap, name: shop-network, key: subnet}
