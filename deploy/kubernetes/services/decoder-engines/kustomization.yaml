apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../with-models]
nameSuffix: -decoder-engines
labels:
  - { pairs: { app.kubernetes.io/component: decoder-engines }, includeSelectors: true }
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [service, decoder, --systems, engines]
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: MOTET_ENGINE_KEYS
          valueFrom:
            secretKeyRef: { name: motet, key: engine-keys, optional: true }
