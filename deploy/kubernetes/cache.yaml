# Bounded, and never on disk.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: motet-cache
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: redis, app.kubernetes.io/component: cache }
  template:
    metadata:
      labels: { app.kubernetes.io/name: redis, app.kubernetes.io/component: cache }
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
            [redis-server, --save, "", --appendonly, "no", --maxmemory, 256mb,
             --maxmemory-policy, allkeys-lru]
          ports:
            - { name: redis, containerPort: 6379 }
          readinessProbe:
            exec: { command: [redis-cli, ping] }
          livenessProbe:
            tcpSocket: { port: redis }
          resources:
            requests: { cpu: 100m, memory: 384Mi }
            limits: { memory: 384Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: motet-cache
spec:
  selector: { app.kubernetes.io/name: redis, app.kubernetes.io/component: cache }
  ports:
    - { name: redis, port: 6379 }
