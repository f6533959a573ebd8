# Trains the starter model, unless the volume has it. For your own, change `args` and add the corpus.
apiVersion: batch/v1
kind: Job
metadata:
  name: motet-trainer
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 3600 # a Job cannot be changed, so it must be gone before an upgrade
  template:
    metadata:
      labels: { app.kubernetes.io/name: motet, app.kubernetes.io/component: trainer }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: motet
          image: motet # to train `neural`, name an image that was built with that extra
          args: [starter, --out, /models]
          env:
            - name: MOTET_ENGINE_KEYS # for `engine add`
              valueFrom:
                secretKeyRef: { name: motet, key: engine-keys, optional: true }
          resources:
            requests: { cpu: "2", memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: models, mountPath: /models }
            - { name: kernels, mountPath: /cache }
            - { name: scratch, mountPath: /tmp }
            - { name: hub, mountPath: /hub }
      volumes:
        - { name: models, persistentVolumeClaim: { claimName: models } }
        - { name: kernels, persistentVolumeClaim: { claimName: kernels } }
        - { name: scratch, emptyDir: {} }
        - { name: hub, emptyDir: {} }
