# On disk before it acknowledges a write, and never evicting.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: motet-store
spec:
  serviceName: motet-store
  selector:
    matchLabels: { app.kubernetes.io/name: redis, app.kubernetes.io/component: store }
  template:
    metadata:
      labels: { app.kubernetes.io/name: redis, app.kubernetes.io/component: store }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: redis
          image: redis:7-alpine
          args:
            [redis-server, --save, "", --appendonly, "yes", --appendfsync, always,
             --maxmemory-policy, noeviction, --dir, /data]
          ports:
            - { name: redis, containerPort: 6379 }
          readinessProbe:
            exec: { command: [redis-cli, ping] }
          livenessProbe:
            tcpSocket: { port: redis }
          resources:
            requests: { cpu: 100m, memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 5Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: motet-store
spec:
  selector: { app.kubernetes.io/name: redis, app.kubernetes.io/component: store }
  ports:
    - { name: redis, port: 6379 }
