# Managed resources as Crossplane takes them. graft needs neither Crossplane nor a cluster for these.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  name: main
  labels: {network: shop}
spec:
  forProvider:
    region: us-east-1
    cidrBlock: 10.20.0.0/16
    tags: {Name: shop}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata:
  name: private-a
spec:
  forProvider:
    region: us-east-1
    availabilityZone: us-east-1a
    cidrBlock: 10.20.1.0/24
    vpcIdRef: {name: main}
  initProvider:
    tags: {tier: private}  # set once; others may change it
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroup
metadata:
  name: web
spec:
  forProvider:
    region: us-east-1
    name: web
    description: Web servers
    vpcIdSelector:
      matchLabels: {network: shop}
