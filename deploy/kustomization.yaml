# install.yaml is what `graft install` prints. In an overlay, set the image with `images: [{name: graft, ...}]`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [install.yaml]
