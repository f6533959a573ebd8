# One node with two cores and 4 GB, with room left to replace every server at once.
systems: [trained]

server:
  replicas: 1
  maxReplicas: 1
  resources:
    requests: { cpu: 100m, memory: 256Mi }
  env:
    MOTET_THREADS: 2

volumes:
  accessMode: ReadWriteOnce

cache:
  maxMemory: 64mb
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 128Mi }

store:
  maxMemory: 512mb
  resources:
    requests: { cpu: 50m, memory: 128Mi }
