apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../with-models]
nameSuffix: -decoder-treelet
labels:
  - { pairs: { app.kubernetes.io/component: decoder-treelet }, includeSelectors: true }
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [service, decoder, --systems, treelet]
