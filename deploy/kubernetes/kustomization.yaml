apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: motet

resources:
  - namespace.yaml
  - volumes.yaml
  - trainer.yaml
  - cache.yaml
  - store.yaml
  - network-policy.yaml
  - gateway
  - services/normalizer
  - services/rescorer
  - services/combiner
  - services/decoder-phrase
  - services/decoder-btg-bound
  - services/decoder-btg-lar
  - services/decoder-btg-unibrack
  - services/decoder-hiero
  - services/decoder-ghkm
  # - services/decoder-tuple
  # - services/decoder-treelet
  # - services/decoder-dep-btg
  # - services/decoder-dep-hiero
  # - services/decoder-phrase-pinyin
  # - services/decoder-neural
  # - services/decoder-engines

images:
  - name: motet
    newName: registry.invalid/motet # where you pushed the image of deploy/Dockerfile
    newTag: 0.1.0
