# docs/deployment.md explains these. small.yaml has values that fit two cores.

image:
  repository: registry.invalid/motet # where you pushed the image of deploy/Dockerfile
  tag: "" # the chart's appVersion
  pullSecrets: []

# Each gets a decoder of its own. `trained` is one decoder for all that training made, and
# `engines` is one for all outside engines.
systems: [phrase, btg-bound]

# What the gateway and each service get.
server:
  replicas: 2
  maxReplicas: 10 # if it is above `replicas`, an autoscaler follows the CPU
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 2Gi }
  env:
    MOTET_THREADS: 1 # or a process takes the node's count of cores

# Changes to `server`, for gateway, normalizer, rescorer, combiner, or a name in `systems`.
overrides:
  neural: # a large pretrained model needs more than a statistical one
    resources:
      requests: { cpu: "1", memory: 1Gi }
      limits: { memory: 4Gi }

gateway:
  requireKeys: false
  corsOrigins: "*"
  keepCorrections: false
  rootPath: "" # such as /motet

# A Secret of yours. Its keys are all optional: admin-key, engine-keys and store-url.
secret: motet

ingress:
  host: "" # there is an Ingress if this is set
  className: ""
  annotations: {}
  tls: true
  tlsSecret: "" # RELEASE-tls

trainer:
  # A motet command. It succeeds only once, however often the chart is applied.
  args: [starter, --if-empty, --out, /models]
  run: 1 # change it to run the same command again
  image: "" # to train `neural`, an image with that extra
  corpusClaim: "" # a volume claim to mount at /corpus
  # The servers hold their share of the cluster while they wait for the first model. A trainer
  # that asks for nothing can always start beside them.
  resources: {}

volumes:
  accessMode: ReadWriteMany # ReadWriteOnce keeps their pods on one node
  storageClass: ""
  models: { size: 20Gi, existingClaim: "" }
  # Compiled code and, on a network file system, a copy of each model in use.
  kernels: { size: 20Gi, existingClaim: "" }

redisImage: redis:7-alpine

cache:
  maxMemory: 256mb
  resources:
    requests: { cpu: 100m, memory: 384Mi }
    limits: { memory: 384Mi }

store:
  external: false # if true, the address is store-url in the Secret
  maxMemory: 1gb # it then refuses writes. Allow twice this in memory, and three times on disk
  size: 5Gi
  storageClass: ""
  resources:
    requests: { cpu: 100m, memory: 512Mi }

networkPolicy:
  enabled: true
  monitoringNamespace: monitoring
  egress: [] # further rules, such as for an external store or a trace collector
