apiVersion: example.com/v1alpha1
kind: Team
metadata:
  name: payments
spec:
  contact: payments@example.com
  stages: [dev, prod]
