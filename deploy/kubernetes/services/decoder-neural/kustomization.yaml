apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../with-models]
nameSuffix: -decoder-neural
labels:
  - { pairs: { app.kubernetes.io/component: decoder-neural }, includeSelectors: true }
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [service, decoder, --systems, neural]
      - op: replace # a large pretrained model needs more than a statistical one
        path: /spec/template/spec/containers/0/resources
        value: { requests: { cpu: "1", memory: 1Gi }, limits: { memory: 4Gi } }
