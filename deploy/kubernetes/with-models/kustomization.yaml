# A server that reads the models, and starts once the trainer has written one.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../server]
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: motet
      spec:
        template:
          spec:
            initContainers:
              - name: wait-for-a-model
                image: motet
                command: [sh, -c, "until ls /models/*/manifest.json 2>/dev/null; do sleep 5; done"]
                securityContext:
                  allowPrivilegeEscalation: false
                  readOnlyRootFilesystem: true
                  capabilities: { drop: [ALL] }
                volumeMounts:
                  - { name: models, mountPath: /models, readOnly: true }
            containers:
              - name: motet
                env:
                  - { name: MOTET_THREADS, value: "1" } # or it takes the node's count of cores
                volumeMounts:
                  - { name: models, mountPath: /models, readOnly: true }
                  - { name: kernels, mountPath: /cache }
            volumes:
              - { name: models, persistentVolumeClaim: { claimName: models, readOnly: true } }
              - { name: kernels, persistentVolumeClaim: { claimName: kernels } }
