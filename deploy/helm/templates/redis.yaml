{{- /* The cache is bounded, and never on disk. The store never evicts, and is on disk before it acknowledges a write. */}}
{{- $options := dict "cache" (list "--appendonly" "no" "--maxmemory" (toString .Values.cache.maxMemory) "--maxmemory-policy" "allkeys-lru") }}
{{- if not .Values.store.external }}
  {{- $_ := set $options "store" (list "--appendonly" "yes" "--appendfsync" "always" "--maxmemory" (toString .Values.store.maxMemory) "--maxmemory-policy" "noeviction" "--dir" "/data") }}
{{- end }}

{{- range $component, $own := $options }}
{{- $name := printf "%s-%s" $.Release.Name $component }}
{{- $labels := include "motet.labels" (list $ $component) }}
{{- $isStore := eq $component "store" }}
---
apiVersion: apps/v1
kind: {{ ternary "StatefulSet" "Deployment" $isStore }}
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "motet.pod" (list $ 999) | nindent 6 }}
      containers:
        - name: redis
          image: {{ quote $.Values.redisImage }}
          args: {{ concat (list "redis-server" "--save" "") $own | toJson }}
          ports:
            - { name: redis, containerPort: 6379 }
          readinessProbe:
            exec: { command: [redis-cli, ping] }
          livenessProbe:
            tcpSocket: { port: redis }
          resources: {{ toJson (get $.Values $component).resources }}
          {{- include "motet.containerSecurity" $ | nindent 10 }}
  {{- if $isStore }}
          volumeMounts:
            - { name: data, mountPath: /data }
  serviceName: {{ $name }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $.Values.store.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ $.Values.store.size }} }
  {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: redis, port: 6379 }
{{- end }}
