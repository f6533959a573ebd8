apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../server]
nameSuffix: -gateway
labels:
  - { pairs: { app.kubernetes.io/component: gateway }, includeSelectors: true }
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [gateway, --linger, "10"]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: MOTET_SERVICES
            value: >-
              http://motet-normalizer:5000
              http://motet-rescorer:5000
              http://motet-combiner:5000
              http://motet-decoder-phrase:5000
              http://motet-decoder-btg-bound:5000
              http://motet-decoder-btg-lar:5000
              http://motet-decoder-btg-unibrack:5000
              http://motet-decoder-hiero:5000
              http://motet-decoder-tuple:5000
              http://motet-decoder-treelet:5000
              http://motet-decoder-dep-btg:5000
              http://motet-decoder-dep-hiero:5000
              http://motet-decoder-ghkm:5000
              http://motet-decoder-phrase-pinyin:5000
              http://motet-decoder-neural:5000
              http://motet-decoder-engines:5000
          - { name: MOTET_CACHE_URL, value: "redis://motet-cache:6379" }
          - { name: MOTET_STORE, value: "redis://motet-store:6379" }
          - { name: MOTET_REQUIRE_KEYS, value: "false" }
          - { name: MOTET_CORS_ORIGINS, value: "*" }
          - { name: MOTET_KEEP_CORRECTIONS, value: "false" }
          - name: MOTET_ADMIN_KEY
            valueFrom:
              secretKeyRef: { name: motet, key: admin-key, optional: true }
  - target: { kind: Service } # clients get one address
    patch: |-
      - { op: remove, path: /spec/clusterIP }
